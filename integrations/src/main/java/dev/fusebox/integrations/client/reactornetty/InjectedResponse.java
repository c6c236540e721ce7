package dev.fusebox.integrations.client.reactornetty;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.InjectedReply;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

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
    HttpResponse response =
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.status()));
    reply.headers().forEach(response.headers()::set);
    context.fireChannelRead(response);
    context.fireChannelRead(new DefaultLastHttpContent(Unpooled.wrappedBuffer(reply.body())));
    context.fireChannelReadComplete();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (delay != null) {
      delay.cancel(false);
    }
  }
}
