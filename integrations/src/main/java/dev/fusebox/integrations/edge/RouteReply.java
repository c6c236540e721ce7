package dev.fusebox.integrations.edge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.guard.fallback.FixedAnswer;
import dev.fusebox.core.scope.Blocker;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.hook.Answer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A response that Fusebox gives in the application's place: a refusal, a fixed answer or a fault.
 */
public final class RouteReply {
  private static final String CONTENT_TYPE = "Content-Type";
  private static final Set<String> ABOUT_THE_BODY =
      Set.of(
          "cache-control",
          "content-disposition",
          "content-encoding",
          "content-language",
          "content-length",
          "content-location",
          "content-range",
          "content-type",
          "etag",
          "expires",
          "fusebox-outcome",
          "last-modified",
          "location",
          "retry-after",
          "transfer-encoding");

  private final int status;
  private final Map<String, String> headers = new HashMap<>(8);
  private final byte[] body;

  /** Sends a reply in a server's own way. */
  @FunctionalInterface
  public interface Sender {
    /** Returns what the hooked method does in place of running the handler. */
    Answer send(RouteReply reply) throws ReflectiveOperationException;
  }

  private RouteReply(int status, String contentType, byte[] body) {
    this.status = status;
    this.body = body;
    headers.put(CONTENT_TYPE, contentType);
  }

  /** The reply for a refusal or a timeout. Its body names nothing of the application. */
  static RouteReply of(Outcome outcome, long retryAfterNanos) {
    RouteReply reply =
        new RouteReply(
            Refusal.status(outcome),
            "text/plain; charset=utf-8",
            Refusal.reason(outcome).getBytes(UTF_8));
    Refusal.addHeaders(reply.headers, outcome, retryAfterNanos);
    return reply;
  }

  static RouteReply of(FixedAnswer answer) {
    boolean empty = answer.status() == 204 || answer.status() == 304;
    RouteReply reply =
        new RouteReply(
            answer.status(), answer.contentType(), (empty ? "" : answer.body()).getBytes(UTF_8));
    reply.headers.put(Refusal.OUTCOME_HEADER, Refusal.DEGRADED);
    // Otherwise a cache could go on serving it after the route has recovered.
    reply.headers.put("Cache-Control", "no-store");
    return reply;
  }

  static RouteReply of(InjectedReply injected) {
    RouteReply reply = new RouteReply(injected.status(), injected.contentType(), injected.body());
    reply.headers.putAll(injected.headers());
    reply.headers.remove("Content-Length");
    return reply;
  }

  /** Whether a header of the application's answer must go when a reply takes its place. */
  public static boolean describesBody(String header) {
    return ABOUT_THE_BODY.contains(header.toLowerCase(Locale.ROOT));
  }

  /**
   * Lets this thread write a reply although its deadline has passed, until it closes the result.
   */
  public static @Nullable Blocker shield() {
    Deadline deadline = Deadline.current();
    return deadline == null ? null : deadline.block(Blocker.Kind.SHIELD, () -> {});
  }

  public int status() {
    return status;
  }

  /** They lack {@code Content-Length}, since a framework may compress the body. */
  public Map<String, String> headers() {
    return headers;
  }

  public byte[] body() {
    return body;
  }
}
