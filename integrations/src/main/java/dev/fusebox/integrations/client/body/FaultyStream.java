package dev.fusebox.integrations.client.body;

import dev.fusebox.integrations.client.Hold;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Acts a {@link BodyFault} out on a stream, by making its reader wait. */
final class FaultyStream {
  /** In place of a count: the body has been cut off here. */
  static final int BROKEN_OFF = -2;

  /** In place of a count: the reader was cancelled, or met its deadline, while it waited. */
  static final int ABORTED = -3;

  private final InputStream source;
  private final BodyFault fault;

  /** What was read to learn the body's length; null before the first read. */
  private @Nullable ByteArrayInputStream ahead;

  private boolean sourceEnded;
  private long given;

  FaultyStream(InputStream source, BodyFault fault) {
    this.source = source;
    this.fault = fault;
    fault.start();
  }

  long given() {
    return given;
  }

  int read(byte[] into, int offset, int length, BooleanSupplier aborted) throws IOException {
    if (ahead == null) {
      ahead = readAhead();
    }
    long room = fault.allowed() - given;
    for (; room <= 0; room = fault.allowed() - given) {
      if (fault.truncates()) {
        return BROKEN_OFF;
      }
      Hold pause = new Hold(fault.pause(given), fault.timer);
      if (pause.await(0, () -> aborted.getAsBoolean() || Hold.isInterruptedVirtualThread())
          == Hold.Wake.ABORTED) {
        return ABORTED;
      }
    }
    InputStream from = ahead.available() > 0 || sourceEnded ? ahead : source;
    int count = from.read(into, offset, (int) Math.min(length, room));
    given += Math.max(0, count);
    return count;
  }

  private ByteArrayInputStream readAhead() throws IOException {
    ByteArrayOutputStream arrived = new ByteArrayOutputStream();
    byte[] piece = new byte[8192];
    while (!fault.measure(arrived.size(), sourceEnded)) {
      int count = source.read(piece);
      sourceEnded = count < 0;
      arrived.write(piece, 0, Math.max(0, count));
    }
    return new ByteArrayInputStream(arrived.toByteArray());
  }

  int available() throws IOException {
    int waiting = ahead == null ? 0 : ahead.available();
    if (waiting == 0 && !sourceEnded) {
      waiting = source.available();
    }
    // With its length unknown, a body is measured by the first read, which a poller must make.
    return fault.measure(0, false)
        ? (int) Math.max(0, Math.min(waiting, fault.allowed() - given))
        : Math.min(waiting, 1);
  }
}
