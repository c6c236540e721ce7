package dev.fusebox.agent.client.reactornetty;

import dev.fusebox.agent.client.InjectedReply;
import dev.fusebox.agent.fault.Injection;
import dev.fusebox.agent.time.Timer;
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
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Swallows one request above the HTTP codec, and answers it with the fault's status. */
@SuppressWarnings("FutureReturnValueIgnored") // The callback only feeds the pipeline.
final class InjectedResponse extends ChannelDuplexHandler {
  private final Injection injection;
  private final Timer timer;
  private @Nullable CompletableFuture<Void> delay;
  private String method = "GET";

  InjectedResponse(Injection injection, Timer timer) {
    this.injection = injection;
    this.timer = timer;
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    if (message instanceof HttpRequest request) {
      method = request.method().name();
    }
    if (message instanceof LastHttpContent && delay == null) {
      delay = injection.hold(timer);
      delay.thenRunAsync(() -> answer(context), context.executor());
    }
    ReferenceCountUtil.release(message);
    promise.trySuccess();
  }

  private void answer(ChannelHandlerContext context) {
    if (context.isRemoved()) {
      return;
    }
    context.pipeline().remove(this);
    InjectedReply reply = new InjectedReply(injection, method);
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
