package dev.fusebox.integrations.client.netty;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.client.socket.Exchanges;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPromise;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The calls and faults of one Netty connection that is a {@code tcp:} target. Only its event loop
 * uses it. It does not refer to the channel, which it is attached to.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a listener.
final class TcpConnection {
  private final Exchanges exchanges;

  /** Whether a fault is in the pipeline, and keeps what arrives. */
  private boolean holding;

  /** Whether an error is on its way, so that nothing more is sent. */
  private boolean failing;

  TcpConnection(Exchanges exchanges) {
    this.exchanges = exchanges;
  }

  Target target() {
    return exchanges.target();
  }

  @Nullable Exit connect(Channel channel, ChannelPromise promise) {
    ClientCall call = exchanges.writingUnblocked();
    promise.addListener(connected -> exchanges.wrote(connected.cause()));
    Throwable error = call == null ? null : call.error(WireErrors::refused);
    if (call == null || error == null) {
      hold(call, channel);
      return null;
    }
    Future<?> delay =
        call.afterDelay(
            () -> {
              promise.tryFailure(error);
              cut(channel, null);
            });
    channel.closeFuture().addListener(closed -> delay.cancel(false));
    return Answer.returning(null);
  }

  @Nullable Exit write(Channel channel, Object message, ChannelPromise promise) {
    if (!channel.isActive() || (message instanceof ByteBuf bytes && !bytes.isReadable())) {
      return null;
    }
    if (!failing) {
      ClientCall call = exchanges.writingUnblocked();
      exchanges.wrote(null);
      Throwable error = call == null ? null : call.error(WireErrors::brokenPipe);
      if (call == null || error == null) {
        hold(call, channel);
        return null;
      }
      failing = true;
      Future<?> delay =
          call.afterDelay(
              () -> {
                call.end(error);
                cut(channel, error);
              });
      channel.closeFuture().addListener(closed -> delay.cancel(false));
    }
    // As when a server has gone: the write succeeds, and the failure comes from the other
    // direction.
    ReferenceCountUtil.release(message);
    promise.trySuccess();
    return Answer.returning(null);
  }

  /** Bytes that an earlier fault still keeps come first, and delay this reply too. */
  private void hold(@Nullable ClientCall call, Channel channel) {
    Injection injection = call == null ? null : call.injection();
    if (call != null && injection != null && !holding) {
      holding = true;
      channel.pipeline().addFirst(new HeldResponse(injection, call.timer(), this::released));
    }
  }

  private void released(@Nullable Throwable thrown) {
    holding = false;
    exchanges.answered(thrown);
  }

  /** Says that bytes have come, or with an exception that reading has failed. */
  void received(@Nullable Throwable thrown) {
    if (!holding || thrown != null) {
      exchanges.answered(thrown);
    }
  }

  void closed() {
    exchanges.closed();
  }

  /** Ends the connection as its peer would, so that no handler can say goodbye. */
  static void cut(Channel channel, @Nullable Throwable error) {
    try {
      channel
          .eventLoop()
          .execute(
              () -> {
                if (error != null && channel.isOpen()) {
                  channel.pipeline().fireExceptionCaught(error);
                }
                channel.unsafe().close(channel.newPromise());
              });
    } catch (RejectedExecutionException shutDown) {
      // An event loop closes its channels when it ends.
    }
  }
}
