package dev.fusebox.integrations.edge.jdk;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.fusebox.core.scope.Blocker;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteReply;
import dev.fusebox.integrations.edge.Routes;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One request in the JDK's server. An exchange that is never answered can still be freed. */
final class JdkRequest extends RouteCall {
  static final int NOT_SENT = -1;

  private final WeakReference<HttpExchange> exchange;
  private final Headers responseHeaders;
  private boolean committed;
  private boolean replaced;

  /** Keeps the exchange for a timeout to answer, should the handler drop it. */
  private @Nullable HttpExchange awaitingTimeout;

  JdkRequest(Routes routes, HttpExchange exchange) {
    super(
        routes,
        exchange.getRequestMethod(),
        Objects.requireNonNullElse(exchange.getRequestURI().getRawPath(), "/"),
        name -> exchange.getRequestHeaders().getFirst(name));
    this.exchange = new WeakReference<>(exchange);
    responseHeaders = exchange.getResponseHeaders();
  }

  /** It is there for as long as the handler's thread asks. */
  private HttpExchange exchange() {
    return Objects.requireNonNull(exchange.get());
  }

  @Override
  public String mountPath() {
    return exchange().getHttpContext().getPath();
  }

  @Override
  protected @Nullable String requestHeader(String name) {
    return exchange().getRequestHeaders().getFirst(name);
  }

  @Override
  protected String peerAddress() {
    return exchange().getRemoteAddress().getAddress().getHostAddress();
  }

  @Override
  protected synchronized void onDegraded() {
    if (!committed) {
      responseHeaders.set(Refusal.OUTCOME_HEADER, Refusal.DEGRADED);
    }
  }

  @Override
  protected synchronized boolean isCommitted() {
    return committed;
  }

  /** Notes that the handler has returned, and has left the answer to another thread. */
  synchronized void goesOn(HttpExchange unanswered) {
    if (hasTimedOut()) {
      var unused = commit(unanswered, 504, null);
    } else if (isReplaceable()) {
      awaitingTimeout = unanswered;
    }
  }

  @Override
  protected synchronized void onTimeout() {
    HttpExchange unanswered = awaitingTimeout != null ? awaitingTimeout : exchange.get();
    if (unanswered != null) {
      var unused = commit(unanswered, 504, null);
    }
  }

  /**
   * Notes that the application is sending a status, after which no other thread may change the
   * headers. Returns whether the guards' reply has been sent in its place.
   */
  synchronized boolean commit(HttpExchange answering, int status, @Nullable Throwable thrown) {
    awaitingTimeout = null;
    if (!committed) {
      RouteReply reply = replacement(status, thrown);
      committed = true;
      if (reply != null) {
        var unused = send(answering, reply);
        answering.setStreams(null, OutputStream.nullOutputStream());
        replaced = true;
      }
    }
    return replaced;
  }

  private static final class Sending extends Scope {}

  /**
   * Whether this thread is in {@link #send}, so that what it writes is not the handler's answer.
   */
  static boolean isSending() {
    return Scope.find(Sending.class) != null;
  }

  /** Returns false if the client has gone, or the handler has closed the exchange. */
  static boolean send(HttpExchange exchange, RouteReply reply) {
    exchange.getResponseHeaders().keySet().removeIf(RouteReply::describesBody);
    reply.headers().forEach(exchange.getResponseHeaders()::set);
    boolean empty =
        reply.body().length == 0 || exchange.getRequestMethod().equalsIgnoreCase("HEAD");
    Scope sending = new Sending();
    sending.open();
    try (sending;
        Blocker unused = RouteReply.shield();
        exchange) {
      exchange.sendResponseHeaders(reply.status(), empty ? -1 : reply.body().length);
      if (!empty) {
        exchange.getResponseBody().write(reply.body());
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
