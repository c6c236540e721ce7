package dev.fusebox.integrations.client.netty;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.InjectedReply;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.ConnectionObserver;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.http.client.HttpClientConfig;
import reactor.util.context.Context;

/** Swallows one request above the HTTP codec, and answers it with the fault's status. */
final class InjectedResponse extends ChannelDuplexHandler {
  private final ClientCall call;
  private @Nullable Future<?> delay;
  private String method = "GET";

  InjectedResponse(ClientCall call) {
    this.call = call;
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    if (message instanceof HttpRequest request) {
      method = request.method().name();
    }
    if (message instanceof LastHttpContent && delay == null) {
      // The client's own handlers time the response out.
      delay = call.afterDelay(() -> context.executor().execute(() -> answer(context)));
    }
    ReferenceCountUtil.release(message);
    promise.trySuccess();
  }

  private void answer(ChannelHandlerContext context) {
    if (context.isRemoved()) {
      return;
    }
    context.pipeline().remove(this);
    InjectedReply reply = call.reply(method);
    context.fireChannelRead(head(reply));
    context.fireChannelRead(new DefaultLastHttpContent(Unpooled.wrappedBuffer(reply.body())));
    context.fireChannelReadComplete();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (delay != null) {
      delay.cancel(false);
    }
  }

  private static HttpResponse head(InjectedReply reply) {
    HttpResponse response =
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.status()));
    reply.headers().forEach(response.headers()::set);
    return response;
  }

  /** A response that has been received whole, on a channel that exists only in memory. */
  static Connection withoutServer(InjectedReply reply, HttpClientConfig config, Context context) {
    ConnectionObserver nobody =
        new ConnectionObserver() {
          @Override
          public void onStateChange(Connection connection, State state) {}

          @Override
          public Context currentContext() {
            return context;
          }
        };
    EmbeddedChannel channel = new EmbeddedChannel();
    ChannelOperations.addReactiveBridge(channel, config.channelOperationsProvider(), nobody);
    channel.pipeline().fireChannelActive();
    Connection response = Objects.requireNonNull(ChannelOperations.get(channel));
    channel.writeInbound(
        head(reply), new DefaultLastHttpContent(Unpooled.wrappedBuffer(reply.body())));
    return response;
  }
}
