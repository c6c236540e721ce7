package dev.fusebox.integrations.client.socket;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.hook.Answer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A call's fault on a channel whose thread must never wait.
 *
 * <p>A delayed reply stays in the socket. Reads find nothing, and the channel's selectors stop
 * watching for input, or they would wake at once again and again. A delayed error swallows the
 * writes, then cuts the connection, and is thrown by the read that this brings on.
 */
final class NonBlockingFault {
  private final ClientCall call;
  private final ChannelInternals channels;
  private volatile @Nullable Future<?> delay;
  private volatile boolean passed;
  private volatile @Nullable Throwable error;

  NonBlockingFault(ClientCall call, ChannelInternals channels) {
    this.call = call;
    this.channels = channels;
  }

  /** Starts the delay before an error. */
  void failLater(SocketChannel channel, Exchanges exchanges, Supplier<Throwable> natural) {
    Throwable failure = call.error(natural);
    delay =
        call.afterDelay(
            () -> {
              error = failure;
              exchanges.answered(failure);
              channels.cut(channel);
            });
  }

  boolean swallowsWrites() {
    return call.fails() && error == null;
  }

  boolean hidesInput() {
    return !call.fails() && delay != null && !passed;
  }

  /**
   * What a read gets in place of the socket's bytes; null if it may have them.
   *
   * @param nothing what the read returns when no bytes have come
   */
  @Nullable Answer read(SocketChannel channel, Object nothing) throws Throwable {
    Throwable failure = error;
    if (failure != null) {
      return Answer.throwing(failure);
    }
    // The delay starts when the first bytes arrive, so it adds to the server's own time.
    if (delay == null && channels.isReadable(channel)) {
      delay = call.afterDelay(() -> pass(channel));
      channels.refreshSelectors(channel);
    }
    return call.fails() || !passed ? Answer.returning(nothing) : null;
  }

  private void pass(SocketChannel channel) {
    if (call.resets()) {
      channels.reset(channel);
    }
    passed = true;
    channels.refreshSelectors(channel);
  }

  void cancel() {
    Future<?> waiting = delay;
    if (waiting != null) {
      waiting.cancel(false);
    }
  }
}
