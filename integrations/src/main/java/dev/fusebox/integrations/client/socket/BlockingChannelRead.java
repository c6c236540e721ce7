package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.scope.Deadline;
import dev.fusebox.integrations.client.Hold;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * One read of a blocking channel that is a {@code tcp:} target. Such a read has no timeout, so a
 * fault can let it have its bytes, and then keep it from returning.
 *
 * @param into the buffer, or an array of them
 */
record BlockingChannelRead(
    SocketChannel channel, Connection connection, Object into, ChannelInternals channels)
    implements Exit {
  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown)
      throws IOException {
    HeldReply reply = connection.reply;
    long count = returned instanceof Number number ? number.longValue() : 0;
    IOException failure = null;
    if (reply != null && thrown == null && count > 0) {
      failure = await(reply.hold());
      connection.replyDelivered();
    }
    Exchanges exchanges = connection.exchanges;
    if (exchanges != null && (count != 0 || thrown != null)) {
      exchanges.answered(failure == null ? thrown : failure);
    }
    if (failure != null && into instanceof ByteBuffer lost) {
      lost.position(lost.position() - (int) count);
    }
    return failure == null ? null : Answer.throwing(failure);
  }

  /** Returns what the read must throw, if anything. */
  private @Nullable IOException await(Hold hold) throws IOException {
    Thread thread = Thread.currentThread();
    if (hold.await(0, () -> !channel.isOpen() || thread.isInterrupted()) == Hold.Wake.PASSED) {
      if (!hold.resets()) {
        return null;
      }
      channels.reset(channel);
      return WireErrors.reset();
    }
    channel.close();
    Deadline deadline = Deadline.current();
    if (deadline != null && deadline.forbidsIo()) {
      return Hold.abortedRead();
    }
    return thread.isInterrupted()
        ? new ClosedByInterruptException()
        : new AsynchronousCloseException();
  }
}
