package dev.fusebox.integrations.client.netty;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.core.tester.trace.HttpWrite;
import dev.fusebox.integrations.client.ClientCall;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslHandler;
import reactor.netty.Connection;
import reactor.netty.ConnectionObserver;
import reactor.netty.NettyPipeline;
import reactor.netty.http.client.HttpClientRequest;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.http.client.HttpClientState;
import reactor.util.context.Context;

/**
 * Follows one attempt on its connection or stream: puts its fault in place, and records its end.
 */
final class RequestObserver implements ConnectionObserver {
  private final ConnectionObserver next;
  private final ClientCall call;
  private final ResponseBodies bodies;
  private boolean prepared;

  RequestObserver(ConnectionObserver next, ClientCall call, ResponseBodies bodies) {
    this.next = next;
    this.call = call;
    this.bodies = bodies;
  }

  @Override
  public Context currentContext() {
    return next.currentContext();
  }

  @Override
  public void onStateChange(Connection connection, State state) {
    if (state == HttpClientState.REQUEST_PREPARED && !prepared) {
      prepared = true;
      if (call.isGuarded()) {
        BodyWatch.follow(next.currentContext(), connection);
      }
      CallRecord traced = call.traced();
      if (traced != null && connection instanceof HttpClientRequest request) {
        trace(traced, request, connection.channel().pipeline());
      }
      Injection injection = call.injection();
      if (injection != null && (!call.breaksBody() || injection.delayNanos() > 0)) {
        inject(injection, connection.channel().pipeline());
      }
    } else if (state == HttpClientState.RESPONSE_RECEIVED) {
      call.answered(NettyHeads.of(connection));
      if (call.watchesBody() && connection instanceof HttpClientResponse response) {
        bodies.watch(call, connection, response);
      }
    } else if (state == State.DISCONNECTING) {
      call.end(Outcome.CANCELLED);
    }
    next.onStateChange(connection, state);
  }

  private void inject(Injection injection, ChannelPipeline pipeline) {
    if (call.isReplaced()) {

      pipeline.addBefore(NettyPipeline.ReactiveBridge, null, new InjectedResponse(call));
      return;
    }
    addAboveTls(pipeline, new HeldResponse(injection, call.timer(), thrown -> {}));
  }

  private static void trace(
      CallRecord traced, HttpClientRequest request, ChannelPipeline pipeline) {
    traced.passHeaderOn(request.requestHeaders()::set);
    request.requestHeaders().forEach(header -> traced.header(header.getKey(), header.getValue()));
    HttpWrite content = traced.content();
    if (content != null) {
      addAboveTls(pipeline, new WatchedWrite(content));
    }
  }

  /** Beneath every timeout handler, but above TLS, whose own messages are no part of the call. */
  private static void addAboveTls(ChannelPipeline pipeline, ChannelHandler handler) {
    ChannelHandlerContext tls = pipeline.context(SslHandler.class);
    if (tls == null) {
      pipeline.addFirst(handler);
    } else {
      pipeline.addAfter(tls.name(), null, handler);
    }
  }

  @Override
  public void onUncaughtException(Connection connection, Throwable error) {
    // The client signals a redirect or a challenge to itself as an exception.
    String type = error.getClass().getSimpleName();
    boolean answered =
        type.equals("RedirectClientException") || type.equals("HttpClientAuthenticationException");
    call.end(answered ? null : error);
    next.onUncaughtException(connection, error);
  }
}
