package dev.fusebox.integrations.client.body;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fusebox.control.FaultKind;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCall;
import org.jspecify.annotations.Nullable;

/**
 * Says how much of a body its reader may have by now, under a fault that truncates it or makes it
 * drip. A drip gives the first byte at once, the last when its time is over, and the others evenly
 * in between.
 *
 * <p>Both need the body's length. If the head does not give it, the body is read ahead for a
 * moment, and what has arrived by then stands for the whole. One thread at a time may use this.
 */
public final class BodyFault {
  /** The most bytes to keep from a reader. */
  static final int READ_AHEAD = 1 << 20;

  /** The shortest pause between two pieces. */
  static final long STEP_NANOS = MILLISECONDS.toNanos(20);

  private static final long MEASURE_NANOS = MILLISECONDS.toNanos(250);

  final Timer timer;
  private final Injection injection;

  /** 0 for a fault that truncates. */
  private final long dripNanos;

  private long start;

  /** Negative until it is known. */
  private long length;

  private BodyFault(Injection injection, Timer timer, long length) {
    this.injection = injection.withDelay(0);
    this.timer = timer;
    this.length = length;
    this.dripNanos =
        injection.kind() instanceof FaultKind.Drip drip ? drip.duration().toNanos() : 0;
  }

  /** Null if the call has no such fault, or its response has no body. */
  public static @Nullable BodyFault of(ClientCall call, BodyHead head) {
    Injection injection = call.injection();
    // An audit asks whether the body's time is bounded, which a stream of events is not meant to
    // be.
    boolean spared = head.endless() && call.traced() != null && call.traced().isHit();
    return injection != null && injection.breaksBody() && head.length() != 0 && !spared
        ? new BodyFault(injection, call.timer(), head.length())
        : null;
  }

  /** Starts the drip's time. */
  void start() {
    start = timer.nanoTime();
  }

  /** Takes what has arrived so far, and says whether the length is now known. */
  boolean measure(long arrived, boolean ended) {
    if (length < 0
        && (ended || arrived >= READ_AHEAD || (arrived > 0 && elapsed() >= MEASURE_NANOS))) {
      length = arrived;
    }
    return length >= 0;
  }

  /** How many bytes in all the reader may have had. The end counts as one more byte. */
  long allowed() {
    if (truncates()) {
      return length / 2;
    }
    long elapsed = elapsed();
    if (elapsed >= dripNanos || injection.hasEnded()) {
      return Long.MAX_VALUE;
    }
    return length < 2 ? 0 : 1 + (long) ((length - 1) * ((double) elapsed / dripNanos));
  }

  /** Whether a reader that has had all that is {@link #allowed} gets no more. */
  boolean truncates() {
    return dripNanos == 0;
  }

  /** The wait before a reader that has had so many bytes should ask again. */
  Injection pause(long given) {
    long elapsed = elapsed();
    long due = length < 2 ? dripNanos : (long) (dripNanos * ((double) given / (length - 1)));
    long wait = Math.min(Math.max(STEP_NANOS, due - elapsed), dripNanos - elapsed);
    return injection.withDelay(Math.max(1, wait));
  }

  private long elapsed() {
    return timer.nanoTime() - start;
  }
}
