package dev.fusebox.integrations.client.body;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a response's head says about its body.
 *
 * @param length 0 if there is no body, and negative if the head does not give its length
 * @param chunked whether the body is sent in chunks, as HTTP/1.1 does when it has no length
 * @param endless whether the body is a stream of events, which is not meant to end
 */
public record BodyHead(long length, boolean chunked, boolean endless) {
  private static final String EVENTS = "text/event-stream";

  /** Reads a head, given a way to look its headers up by name. */
  public static BodyHead of(String method, int status, Function<String, @Nullable String> headers) {
    // After a tunnel or a switch of protocols, what follows is no longer HTTP.
    if (method.equalsIgnoreCase("HEAD")
        || method.equalsIgnoreCase("CONNECT")
        || status < 200
        || status == 204
        || status == 304) {
      return new BodyHead(0, false, false);
    }
    boolean chunked = headers.apply("Transfer-Encoding") != null;
    String type = headers.apply("Content-Type");
    return new BodyHead(
        chunked ? -1 : length(headers.apply("Content-Length")),
        chunked,
        type != null && type.regionMatches(true, 0, EVENTS, 0, EVENTS.length()));
  }

  private static long length(@Nullable String header) {
    try {
      return header == null ? -1 : Long.parseLong(header.strip());
    } catch (NumberFormatException malformed) {
      return -1;
    }
  }

  /** Whether only the connection's end marks the body's, so that a cut body looks whole. */
  public boolean endsWithConnection() {
    return length < 0 && !chunked;
  }

  /** Says that the body ended after so many bytes, in the words of Apache's clients. */
  public String prematureEnd(long given) {
    return chunked
        ? "Premature end of chunk coded message body: closing chunk expected"
        : "Premature end of Content-Length delimited message body (expected: %d; received: %d)"
            .formatted(length, given);
  }
}
