package dev.fusebox.integrations.edge.reactornetty;

import dev.fusebox.core.context.ObservedRequest;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.Routes;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * A request on Reactor Netty. While it lasts it is an attribute of its channel, which serves one
 * request at a time. As an {@link Executor}, it runs tasks on that channel's event loop.
 */
final class NettyRouteCall extends RouteCall implements Executor, ObservedRequest {
  private static final AttributeKey<Object> CALL = AttributeKey.valueOf("fusebox.call");

  /**
   * The value of {@code HttpOperations.statusAndHeadersSent} once the last of the body is written.
   */
  private static final int BODY_SENT = 2;

  private final VarHandle progress;
  private final HttpServerResponse response;
  private final Channel channel;
  private @Nullable Object observation;

  private NettyRouteCall(
      Routes routes, VarHandle progress, HttpServerRequest request, HttpServerResponse response) {
    super(routes, request.method().name(), request.uri(), request.requestHeaders()::get);
    this.progress = progress;
    this.response = response;
    this.channel = ((Connection) response).channel();
  }

  static NettyRouteCall begin(
      Routes routes, VarHandle progress, HttpServerRequest request, HttpServerResponse response) {
    NettyRouteCall call = new NettyRouteCall(routes, progress, request, response);
    call.channel.attr(CALL).set(call);
    return call;
  }

  /**
   * A response's headers are about to be sent. They are not safe for other threads, so this is
   * where a fallback marks them.
   */
  static void committing(HttpServerResponse response) {
    NettyRouteCall call = of(response);
    if (call != null) {
      if (!call.channel.isActive()) {
        // WebFlux answers an upload that broke off with a 500, which nobody will receive.
        call.hungUp();
      } else if (call.isDegraded()
          && !response.responseHeaders().contains(Refusal.OUTCOME_HEADER)) {
        response.responseHeaders().set(Refusal.OUTCOME_HEADER, Refusal.DEGRADED);
      }
    }
  }

  /** The call that a response belongs to, until that call ends. */
  static @Nullable NettyRouteCall of(HttpServerResponse response) {
    return ((Connection) response).channel().attr(CALL).get() instanceof NettyRouteCall call
            && call.response == response
        ? call
        : null;
  }

  /** The handling is over. An exception here has broken the response off, or prevented it. */
  void finished(@Nullable Throwable thrown) {
    // Reactor Netty completes a stream, with no error, when its client leaves.
    if (!channel.isActive() && (thrown != null || !hasSentBody())) {
      hungUp();
      return;
    }
    channel.attr(CALL).compareAndSet(this, null);
    answered(thrown == null || response.hasSentHeaders() ? response.status().code() : 500, thrown);
  }

  /**
   * The connection has closed. A client that has its whole answer may close it before the handling
   * hears that the answer was written.
   */
  void closed() {
    if (hasSentBody()) {
      finished(null);
    } else {
      hungUp();
    }
  }

  private boolean hasSentBody() {
    return (int) progress.get(response) == BODY_SENT;
  }

  void hungUp() {
    channel.attr(CALL).compareAndSet(this, null);
    cancelled();
  }

  @Override
  public @Nullable Object observation() {
    return hasEnded() ? null : observation;
  }

  @Override
  public void observation(@Nullable Object context) {
    observation = context;
  }

  @Override
  public void execute(Runnable task) {
    channel.eventLoop().execute(task);
  }
}
