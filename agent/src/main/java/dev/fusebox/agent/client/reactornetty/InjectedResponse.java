package dev.fusebox.agent.client.reactornetty;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.agent.fault.Injection;
import dev.fusebox.agent.time.Timer;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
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
  private boolean head;

  InjectedResponse(Injection injection, Timer timer) {
    this.injection = injection;
    this.timer = timer;
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    head |= message instanceof HttpRequest request && HttpMethod.HEAD.equals(request.method());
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
    byte[] body = injection.body().getBytes(UTF_8);
    HttpResponse response =
        new DefaultHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(injection.status()));
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8")
        .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
    context.fireChannelRead(response);
    context.fireChannelRead(
        new DefaultLastHttpContent(head ? Unpooled.EMPTY_BUFFER : Unpooled.wrappedBuffer(body)));
    context.fireChannelReadComplete();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (delay != null) {
      delay.cancel(false);
    }
  }
}
