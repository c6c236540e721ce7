package dev.fusebox.integrations.edge.reactornetty;

import dev.fusebox.integrations.edge.RouteReply;
import dev.fusebox.integrations.hook.Internals;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.lang.invoke.VarHandle;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.http.HttpOperations;
import reactor.netty.http.server.HttpServerResponse;

/** Reads how much of a response has been written, and writes one past Reactor Netty. */
final class RawResponses {
  // The values of HttpOperations.statusAndHeadersSent.
  private static final int NOTHING_SENT = 0;
  private static final int BODY_SENT = 2;

  private final VarHandle progress;

  RawResponses(Internals internals) throws ReflectiveOperationException {
    progress = internals.field(HttpOperations.class, "statusAndHeadersSent");
  }

  /** Whether the last of the body has been handed to the channel. */
  boolean hasSentBody(HttpServerResponse response) {
    return (int) progress.getVolatile(response) == BODY_SENT;
  }

  /**
   * Sends a reply as a message of its own, which shares nothing with a handler that may still be
   * running. Reactor Netty takes the response as sent, and keeps the connection alive as usual.
   *
   * @param own the application's headers, of which those that do not describe its body are kept
   * @return null if the response has begun already
   */
  @Nullable ChannelFuture send(
      HttpServerResponse response, RouteReply reply, @Nullable HttpHeaders own) {
    if (response.hasSentHeaders()) {
      return null;
    }
    HttpResponseStatus status = HttpResponseStatus.valueOf(reply.status());
    // The server's access log and metrics read this.
    var unused = response.status(status);
    if (!progress.compareAndSet(response, NOTHING_SENT, BODY_SENT)) {
      return null;
    }
    boolean head = response.method().equals(HttpMethod.HEAD);
    var message =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            status,
            head ? Unpooled.EMPTY_BUFFER : Unpooled.wrappedBuffer(reply.body()));
    if (own != null) {
      for (Map.Entry<String, String> header : own) {
        if (!RouteReply.describesBody(header.getKey())) {
          message.headers().add(header.getKey(), header.getValue());
        }
      }
    }
    reply.headers().forEach(message.headers()::set);
    message.headers().setInt(HttpHeaderNames.CONTENT_LENGTH, reply.body().length);
    return ((Connection) response).channel().writeAndFlush(message);
  }
}
