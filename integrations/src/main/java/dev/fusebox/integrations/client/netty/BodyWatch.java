package dev.fusebox.integrations.client.netty;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClientRequest;
import reactor.util.context.Context;

/**
 * Finds out whether a request has a body. Nothing tells that beforehand: WebClient and the gateway
 * give the client a function that writes one even for a GET.
 */
final class BodyWatch {
  private volatile @Nullable HttpHeaders headers;
  private volatile boolean written;

  /** The subscriber's context, in which {@link #follow} will find this watch. */
  Context addTo(Context context) {
    return context.put(BodyWatch.class, this);
  }

  /** Has the context's watch, if it has one, follow a request that is about to be written. */
  static void follow(Context context, Connection connection) {
    BodyWatch watch = context.getOrDefault(BodyWatch.class, null);
    if (watch != null && connection instanceof HttpClientRequest request) {
      watch.headers = request.requestHeaders();
      connection.addHandlerLast(watch.new Writes());
    }
  }

  /** Whether any attempt has announced or written a body. None has, if none has connected. */
  boolean wasSeen() {
    HttpHeaders sent = headers;
    return written
        || (sent != null
            && (sent.contains(HttpHeaderNames.TRANSFER_ENCODING)
                || !sent.get(HttpHeaderNames.CONTENT_LENGTH, "0").equals("0")));
  }

  private final class Writes extends ChannelOutboundHandlerAdapter {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The promise is the writer's own.
    public void write(ChannelHandlerContext channel, Object message, ChannelPromise promise) {
      Object content = message instanceof ByteBufHolder holder ? holder.content() : message;
      if (content instanceof ByteBuf bytes
          ? bytes.isReadable()
          : !(content instanceof HttpRequest)) {
        written = true;
      }
      channel.write(message, promise);
    }
  }
}
