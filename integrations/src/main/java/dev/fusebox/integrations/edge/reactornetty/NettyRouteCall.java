package dev.fusebox.integrations.edge.reactornetty;

import dev.fusebox.core.context.ObservedRequest;
import dev.fusebox.integrations.edge.EventLoopCall;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteReply;
import dev.fusebox.integrations.edge.Routes;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AttributeKey;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * A request on Reactor Netty. While it lasts it is an attribute of its channel, which serves one
 * request at a time.
 *
 * <p>The route's timeout and the application's answer race for the response, and this object's lock
 * decides. Once a reply has taken the answer's place, whatever the application writes is dropped.
 */
final class NettyRouteCall extends RouteCall implements EventLoopCall, ObservedRequest {
  private static final AttributeKey<Object> CALL = AttributeKey.valueOf("fusebox.call");

  private final RawResponses raw;
  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Channel channel;
  private @Nullable Object observation;
  private @Nullable Runnable stopHandling;
  private boolean committed;
  private volatile @Nullable HttpHeaders keptHeaders;
  private volatile @Nullable RouteReply reply;

  private NettyRouteCall(
      Routes routes, RawResponses raw, HttpServerRequest request, HttpServerResponse response) {
    super(routes, request.method().name(), request.uri(), request.requestHeaders()::get);
    this.raw = raw;
    this.request = request;
    this.response = response;
    this.channel = ((Connection) response).channel();
  }

  static NettyRouteCall begin(
      Routes routes, RawResponses raw, HttpServerRequest request, HttpServerResponse response) {
    NettyRouteCall call = new NettyRouteCall(routes, raw, request, response);
    call.channel.attr(CALL).set(call);
    return call;
  }

  /** The call that a response belongs to, until that call ends. */
  static @Nullable NettyRouteCall of(HttpServerResponse response) {
    return ((Connection) response).channel().attr(CALL).get() instanceof NettyRouteCall call
            && call.response == response
        ? call
        : null;
  }

  // The answer.

  /** Claims the response for the application's answer. False if the timeout has taken it. */
  synchronized boolean commit() {
    committed = true;
    return reply == null;
  }

  /**
   * The answer has its final status, and is about to be sent. Its headers are not safe for other
   * threads, so this is where a fallback marks them.
   */
  void committed() {
    if (!channel.isActive()) {
      // WebFlux answers an upload that broke off with a 500, which nobody will receive.
      hungUp();
    } else if (!offerToReplace(response.status().code(), null)
        && isDegraded()
        && !response.responseHeaders().contains(Refusal.OUTCOME_HEADER)) {
      response.responseHeaders().set(Refusal.OUTCOME_HEADER, Refusal.DEGRADED);
    }
  }

  /** An exception has reached the server, which would answer it with a 500. */
  void failing(Throwable thrown) {
    if (!response.hasSentHeaders() && commit()) {
      offerToReplace(500, thrown);
    }
  }

  private boolean offerToReplace(int status, @Nullable Throwable thrown) {
    RouteReply instead = isReplaceable() ? replacement(status, thrown) : null;
    if (instead != null) {
      keepHeaders();
      reply = instead;
    }
    return instead != null;
  }

  @Override
  public void keepHeaders() {
    keptHeaders = response.responseHeaders().copy();
  }

  /** Says how to stop the handling, which must then call {@link #sendReply}. */
  void stopWith(Runnable stop) {
    stopHandling = stop;
  }

  @Override
  protected void onTimeout() {
    reply = replacement(504, null);
    if (reply != null && stopHandling != null) {
      execute(stopHandling);
    }
  }

  @Override
  protected boolean isCommitted() {
    return committed || response.hasSentHeaders();
  }

  /** Whether a timeout or a fixed answer has taken the place of the application's answer. */
  boolean isReplaced() {
    return reply != null;
  }

  /** Whether the call {@link #isReplaced}, or may yet be. */
  synchronized boolean mayBeReplaced() {
    return isReplaceable() || reply != null;
  }

  /** On the event loop: sends the reply of a call that {@link #isReplaced}, and ends the call. */
  void sendReply(Runnable whenSent) {
    RouteReply instead = reply;
    ChannelFuture written = instead == null ? null : raw.send(response, instead, keptHeaders);
    finished(null);
    if (written == null) {
      whenSent.run();
    } else {
      var unused = written.addListener(done -> whenSent.run());
    }
  }

  // The end.

  /** The handling is over. An exception here has broken the response off, or prevented it. */
  void finished(@Nullable Throwable thrown) {
    // Reactor Netty completes a stream, with no error, when its client leaves.
    if (!channel.isActive() && (thrown != null || !raw.hasSentBody(response))) {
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
    if (raw.hasSentBody(response)) {
      finished(null);
    } else {
      hungUp();
    }
  }

  void hungUp() {
    channel.attr(CALL).compareAndSet(this, null);
    cancelled();
  }

  // What the rest of the agent asks of a request.

  @Override
  protected @Nullable String requestHeader(String name) {
    return request.requestHeaders().get(name);
  }

  @Override
  protected @Nullable String peerAddress() {
    InetSocketAddress peer = request.remoteAddress();
    if (peer == null) {
      return null;
    }
    return peer.isUnresolved() ? peer.getHostString() : peer.getAddress().getHostAddress();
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
