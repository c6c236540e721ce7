package dev.fusebox.integrations.client.netty;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.WireErrors;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.unix.Errors;
import io.netty.channel.unix.UnixChannel;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps back all that arrives on a connection or stream, from the first bytes of the reply until
 * the delay has passed. The handlers above it see a silent server, so their own timeouts fire.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a close or a callback.
final class HeldResponse extends ChannelDuplexHandler {
  private record Event(Object event) {}

  /** A connection that streams stops being read once so many pieces are kept. */
  private static final int MOST_KEPT = 256;

  private final Consumer<@Nullable Throwable> listener;
  private final Injection injection;
  private final Timer timer;
  private final Queue<Object> kept = new ArrayDeque<>();
  private @Nullable CompletableFuture<Void> delay;
  private @Nullable Boolean allowedHalfClosure;
  private boolean serverClosed;
  private boolean stoppedReading;

  /** The listener hears that the reply is being let through, or of the exception in its place. */
  HeldResponse(Injection injection, Timer timer, Consumer<@Nullable Throwable> listener) {
    this.listener = listener;
    this.injection = injection;
    this.timer = timer;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    // A server that closes after its reply must not tear the pipeline down during the delay.
    allowedHalfClosure = context.channel().config().getOption(ChannelOption.ALLOW_HALF_CLOSURE);
    allowHalfClosure(context, true);
  }

  private void allowHalfClosure(ChannelHandlerContext context, boolean allowed) {
    if (allowedHalfClosure != null && context.channel().isOpen()) {
      context.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, allowed);
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    kept.add(message);
    if (kept.size() >= MOST_KEPT && context.channel().config().isAutoRead()) {
      stoppedReading = true;
      context.channel().config().setAutoRead(false);
    }
    startDelay(context);
  }

  /**
   * An HTTP/2 stream closes once its last frame has been read, and its pipeline with it. So its
   * frames are left unread, and since their arrival is then unseen, the delay starts here.
   */
  @Override
  public void read(ChannelHandlerContext context) {
    if (context.channel().parent() == null || injection.reset()) {
      context.read();
    } else {
      startDelay(context);
    }
  }

  private void startDelay(ChannelHandlerContext context) {
    if (delay == null) {
      delay = injection.hold(timer);
      delay.thenRunAsync(() -> release(context), context.executor());
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (delay == null) {
      context.fireChannelReadComplete();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      serverClosed = true;
      startDelay(context);
    } else if (delay == null) {
      context.fireUserEventTriggered(event);
    } else {
      kept.add(new Event(event));
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (!injection.reset()) {
      deliver(context);
    }
    context.fireChannelInactive();
  }

  /** The client has given up, so the reply is never delivered. */
  @Override
  public void close(ChannelHandlerContext context, ChannelPromise promise) {
    leave(context);
    context.close(promise);
  }

  private void release(ChannelHandlerContext context) {
    if (context.isRemoved()) {
      return;
    }
    if (injection.reset()) {
      leave(context);
      // When an HTTP/2 connection is reset, its streams get no exception: they only close.
      if (context.channel().parent() == null) {
        IOException reset = reset(context.channel());
        listener.accept(reset);
        context.fireExceptionCaught(reset);
      }
      context.close();
      return;
    }
    deliver(context);
    if (serverClosed) {
      context.close();
    } else if (context.channel().parent() != null) {
      context.read();
    }
  }

  /** Leaves first, because the end of the reply hands the connection to its next request. */
  private void deliver(ChannelHandlerContext context) {
    Object[] arrived = kept.toArray();
    kept.clear();
    leave(context);
    listener.accept(null);
    for (Object message : arrived) {
      if (message instanceof Event wrapper) {
        context.fireUserEventTriggered(wrapper.event());
      } else {
        context.fireChannelRead(message);
      }
    }
    context.fireChannelReadComplete();
  }

  private void leave(ChannelHandlerContext context) {
    if (!context.isRemoved()) {
      context.pipeline().remove(this);
    }
  }

  private static IOException reset(Channel channel) {
    return channel instanceof UnixChannel
        ? Errors.newIOException("recvAddress", Errors.ERRNO_ECONNRESET_NEGATIVE)
        : WireErrors.reset();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    allowHalfClosure(context, Boolean.TRUE.equals(allowedHalfClosure));
    if (stoppedReading) {
      context.channel().config().setAutoRead(true);
    }
    if (delay != null) {
      delay.cancel(false);
    }
    kept.forEach(ReferenceCountUtil::release);
    kept.clear();
  }
}
