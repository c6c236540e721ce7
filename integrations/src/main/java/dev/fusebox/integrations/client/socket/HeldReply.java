package dev.fusebox.integrations.client.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fusebox.integrations.client.Hold;
import dev.fusebox.integrations.client.WireErrors;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A reply that a fault keeps from its reader. The delay starts when the first bytes arrive, so it
 * adds to the server's own time. Those bytes are kept here, since a reader may time out and then
 * read again.
 */
final class HeldReply {
  private final Hold hold;
  private volatile @Nullable ByteBuffer arrived;

  HeldReply(Hold hold) {
    this.hold = hold;
  }

  Hold hold() {
    return hold;
  }

  void release() {
    hold.release();
  }

  boolean hasArrived() {
    return arrived != null;
  }

  void keep(byte[] bytes, int offset, int length) {
    arrived = ByteBuffer.wrap(Arrays.copyOfRange(bytes, offset, offset + length));
  }

  /** Whether a reader has had all the bytes that were kept. */
  boolean isDelivered() {
    ByteBuffer kept = arrived;
    return kept != null && !kept.hasRemaining();
  }

  /** Whether the socket's own count of the bytes that wait would be wrong. */
  boolean hidesBytes() {
    return hasArrived() || !hold.isOver();
  }

  /** Asked only once bytes have arrived, so it starts the delay for a reader that polls. */
  int available() {
    hold.start();
    ByteBuffer kept = arrived;
    return kept != null && hold.isOver() ? kept.remaining() : 0;
  }

  /**
   * Does what a read of the socket would do if the server were slow, or reset the connection.
   *
   * @param waited how long this read has waited already
   * @param close closes the connection
   */
  int read(Socket socket, ByteBuffer into, long waited, Runnable close) throws IOException {
    long timeout = MILLISECONDS.toNanos(SocketInternals.timeoutMillis(socket));
    Hold.Wake wake =
        hold.await(
            Hold.timeLeft(timeout, waited),
            () -> socket.isClosed() || Hold.isInterruptedVirtualThread());
    if (wake == Hold.Wake.TIMED_OUT) {
      throw WireErrors.readTimedOut();
    }
    ByteBuffer kept = arrived;
    if (wake == Hold.Wake.PASSED && !hold.resets() && kept != null) {
      int length = Math.min(into.remaining(), kept.remaining());
      into.put(kept.slice().limit(length));
      kept.position(kept.position() + length);
      return length;
    }
    arrived = ByteBuffer.allocate(0);
    close.run();
    if (wake == Hold.Wake.PASSED) {
      throw WireErrors.reset();
    }
    throw Hold.abortedRead();
  }
}
