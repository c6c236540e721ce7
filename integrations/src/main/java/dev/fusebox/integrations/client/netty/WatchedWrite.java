package dev.fusebox.integrations.client.netty;

import dev.fusebox.core.tester.trace.HttpWrite;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;

/**
 * Shows the bytes of a traced write to its trace, and leaves the pipeline when the call is over.
 */
final class WatchedWrite extends ChannelOutboundHandlerAdapter {
  private final HttpWrite content;

  WatchedWrite(HttpWrite content) {
    this.content = content;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The promise reports the result.
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    if (!content.isClosed() && message instanceof ByteBuf bytes) {
      content.wrote(this, bytes.nioBuffer());
    }
    context.write(message, promise);
    if (content.isClosed() && !context.isRemoved()) {
      context.pipeline().remove(this);
    }
  }
}
