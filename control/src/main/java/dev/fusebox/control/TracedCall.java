package dev.fusebox.control;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to reach a dependency. It holds none of the call's data.
 *
 * @param signature the same for the calls that ask the same of one target, whatever their values
 * @param verb the HTTP method, SQL verb or Redis command; empty for other protocols
 * @param statement the start of the SQL, up to its first value
 * @param client the class of the client library in which the call began
 * @param lines the application's own frames at that point, innermost first
 * @param startedAt in milliseconds since the epoch
 * @param millis how long it took, or has taken so far
 * @param outcome null while it is in progress
 * @param status the HTTP status of its reply; 0 for none
 * @param hit whether the trace's fault hit it
 * @param sent false if it is known not to have reached the dependency
 * @param afterAnswerMillis how long it went on after the request that it served had been answered
 * @param write null unless it changes the dependency's data
 * @param transaction the same number for the statements and the commit of one transaction; else 0
 */
public record TracedCall(
    String target,
    String signature,
    String verb,
    @Nullable String statement,
    String client,
    List<String> lines,
    double startedAt,
    double millis,
    @Nullable Outcome outcome,
    int status,
    boolean hit,
    boolean sent,
    double afterAnswerMillis,
    @Nullable Write write,
    long transaction) {
  /**
   * What tells a repeated write from a new one. Digests can be compared only within one trace.
   *
   * @param key a digest of the idempotency key, if one was seen
   * @param content a digest of the body without its ids and times; null if the body was not seen
   *     whole, so that it may hold a key
   */
  public record Write(@Nullable String key, @Nullable String content) {}

  public double endedAt() {
    return startedAt + millis;
  }

  public boolean inProgress() {
    return outcome == null;
  }

  /** Whether the dependency did what was asked, and said so. */
  public boolean succeeded() {
    return outcome == Outcome.OK && status < 400;
  }
}
