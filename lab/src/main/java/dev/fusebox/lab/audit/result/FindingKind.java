package dev.fusebox.lab.audit.result;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.fusebox.control.text.Names;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What an audit can find, with the most harmful first. */
public enum FindingKind {
  REPEATED_WRITE(
      "a write is made twice when a reply is lost",
      "Make one idempotency key for the operation, outside the retry, and send it with every"
          + " attempt; for SQL, use an upsert. Or stop retrying the write, in your code and in the"
          + " client's own settings."),
  LOST_WRITE(
      "a write is lost, and the answer says that all is well",
      "Let the failure reach the caller, or keep the write in an outbox from which it is sent"
          + " again."),
  PARTIAL_WRITE(
      "the request fails with only some of its writes made",
      "Make the writes in one transaction, or undo the earlier ones when a later one fails."),
  NO_RECOVERY(
      "the request stays broken after the fault has ended",
      "Look for what the failure leaves behind: a lock, a permit or a connection that is not given"
          + " back in a finally block, or a failure that is cached."),
  NO_TIMEOUT(
      "the request hangs for as long as the dependency does",
      "Give the call a timeout: in the client, with @Timeout, or on the dependency in the config"
          + " file."),
  NO_DEADLINE(
      "the request waits for as long as a reply's body keeps dripping",
      "A read timeout starts again with each byte. Bound the whole call, its body included: with"
          + " the client's call timeout, with @Timeout, or on the dependency in the config file."),
  RETRY_STORM(
      "a failing call is tried more than 10 times",
      "Allow 2 or 3 attempts, in one layer only: the attempts of nested retries multiply."),
  WORK_OUTLIVES(
      "work goes on after the request has been answered",
      "Cancel the call when the request gives up, or give the call itself a shorter timeout."),
  CRASH(
      "a dependency's failure ends in an unrelated exception",
      "Handle the failure where the call is made, and do not go on with a missing result."),
  ERROR_LEAK(
      "the answer shows the service's insides", "Log the exception, and answer with a fixed text."),
  WRONG_STATUS(
      "an outage is answered as the caller's mistake",
      "Answer 502, 503 or 504, so that callers retry, caches keep nothing and alerts fire."),
  RETRY_NO_PAUSE(
      "a failing call is retried with no pause",
      "Wait between attempts, and longer each time, as @Retry(backoff = \"100ms\") does.");

  private final String title;
  private final String fix;

  FindingKind(String title, String fix) {
    this.title = title;
    this.fix = fix;
  }

  /** Reads an id, whatever its letter case. */
  public static FindingKind parse(String typed) {
    for (FindingKind kind : values()) {
      if (Names.canonical(kind.id()).equals(Names.canonical(typed))) {
        return kind;
      }
    }
    List<String> ids = Stream.of(values()).map(FindingKind::id).toList();
    throw new IllegalArgumentException(
        "no finding is called " + Names.quote(typed) + "; " + Names.hint(typed, ids));
  }

  /** Its name in reports and files, such as {@code no-timeout}. */
  @JsonValue
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String title() {
    return title;
  }

  public String fix() {
    return fix;
  }
}
