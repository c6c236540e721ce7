package dev.fusebox.integrations.client.body;

import dev.fusebox.core.site.TimeLimit;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.Hold;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The body that a blocking client reads, under its call's fault and timeout. A client puts it
 * beneath the code that gives the connection back to its pool, so that the connection stays taken
 * until the body has ended, and is dropped if the body fails.
 */
public abstract class BlockingBody extends InputStream {
  protected final BodyHead head;
  private final InputStream source;
  private final @Nullable FaultyStream faulty;
  private final @Nullable BodyTimeout timeout;

  /** The time runs only while the reader waits, since a slow reader is not the server's doing. */
  private long leftNanos;

  private @Nullable IOException failure;
  private boolean cutUnnoticed;
  private volatile boolean closed;

  protected BlockingBody(ClientCall call, BodyHead head, InputStream source) {
    this.head = head;
    this.source = source;
    BodyFault fault = BodyFault.of(call, head);
    this.faulty = fault == null ? null : new FaultyStream(source, fault);
    this.timeout = BodyTimeout.of(call, head);
    this.leftNanos = timeout == null ? 0 : timeout.leftNanos();
  }

  /** Whether the application has cancelled the request, or closed its connection. */
  protected abstract boolean isAborted();

  /** What the client throws when the body ends after so many bytes. Null if it does not notice. */
  protected abstract @Nullable IOException brokenOff(long given);

  /** Gives the connection up, if the client does not do that by itself after an exception. */
  protected void dropConnection() throws IOException {}

  /** Whether the client's own stream reads the rest of the body when it is closed. */
  protected boolean drainsOnClose() {
    return false;
  }

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public final int read(byte[] into, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, into.length);
    if (failure != null) {
      throw failure;
    }
    if (length == 0 || cutUnnoticed) {
      return length == 0 ? 0 : -1;
    }
    return timeout == null
        ? readUntimed(into, offset, length)
        : readTimed(timeout, into, offset, length);
  }

  private int readTimed(BodyTimeout timeout, byte[] into, int offset, int length)
      throws IOException {
    if (leftNanos > 0) {
      long start = timeout.timer.nanoTime();
      TimeLimit limit = new TimeLimit(timeout.timer, start + leftNanos);
      try {
        return readUntimed(into, offset, length);
      } catch (IOException e) {
        if (timeout.timer.nanoTime() - start < leftNanos) {
          throw e;
        }
      } finally {
        limit.end();
        leftNanos -= timeout.timer.nanoTime() - start;
      }
    }
    throw fail(timeout.exception(SocketTimeoutException::new));
  }

  private int readUntimed(byte[] into, int offset, int length) throws IOException {
    if (faulty == null || closed) {
      return source.read(into, offset, length);
    }
    int count = faulty.read(into, offset, length, () -> closed || isAborted());
    if (count == FaultyStream.ABORTED) {
      throw fail(Hold.abortedRead());
    }
    if (count != FaultyStream.BROKEN_OFF) {
      return count;
    }
    IOException noticed = brokenOff(faulty.given());
    if (noticed != null) {
      throw fail(noticed);
    }
    cutUnnoticed = true;
    dropConnection();
    return -1;
  }

  private IOException fail(IOException thrown) {
    failure = thrown;
    try {
      dropConnection();
    } catch (IOException e) {
      thrown.addSuppressed(e);
    }
    return thrown;
  }

  @Override
  public final int available() throws IOException {
    if (failure != null || cutUnnoticed) {
      return 0;
    }
    return faulty == null ? source.available() : faulty.available();
  }

  @Override
  public final void close() throws IOException {
    if (closed) {
      return;
    }
    try {
      if (drainsOnClose() && failure == null && !isAborted()) {
        transferTo(OutputStream.nullOutputStream());
      }
    } finally {
      closed = true;
    }
    if (!drainsOnClose() || failure == null) {
      source.close();
    }
  }
}
