package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.time.Clock;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One read of a socket that is a {@code tcp:} target, or that has a fault waiting for a reply. */
final class Read implements Exit {
  private final Socket socket;
  private final Connection connection;
  private final ByteBuffer into;
  private final Clock clock;
  private final Runnable close;
  private final long start;

  Read(Socket socket, Connection connection, ByteBuffer into, Clock clock, Runnable close) {
    this.socket = socket;
    this.connection = connection;
    this.into = into;
    this.clock = clock;
    this.close = close;
    this.start = clock.nanoTime();
  }

  /** Answers from a reply that is already held, or else lets the socket be read. */
  Exit begin() {
    HeldReply reply = connection.reply;
    return reply != null && reply.hasArrived() ? deliver(reply) : this;
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    HeldReply reply = connection.reply;
    if (reply != null && thrown == null && returned instanceof Integer length && length > 0) {
      reply.keep(into.array(), into.arrayOffset() + into.position(), length);
      return deliver(reply);
    }
    answered(thrown);
    return null;
  }

  private Answer deliver(HeldReply reply) {
    if (SocketOwner.isClosing()) {
      // A slow server still answers the farewell of TLS at once.
      reply.release();
    }
    try {
      int length = reply.read(socket, into, clock.nanoTime() - start, close);
      answered(null);
      return Answer.returning(length);
    } catch (IOException e) {
      answered(e);
      return Answer.throwing(e);
    } finally {
      if (reply.isDelivered()) {
        connection.replyDelivered();
      }
    }
  }

  private void answered(@Nullable Throwable thrown) {
    Exchanges exchanges = connection.exchanges;
    if (exchanges != null) {
      exchanges.answered(thrown);
    }
  }
}
