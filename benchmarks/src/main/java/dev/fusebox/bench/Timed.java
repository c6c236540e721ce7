package dev.fusebox.bench;

import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Recorder;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A peer's histogram, at the precision of the agent's. */
@State(Scope.Benchmark)
public class Timed {
  private final Recorder recorder = new Recorder(1, TimeUnit.HOURS.toNanos(1), 2);

  /** Records the time since {@code start}, and returns it for a breaker to use too. */
  final long record(long start) {
    long nanos = System.nanoTime() - start;
    recorder.recordValue(nanos);
    return nanos;
  }

  /** Runs and times the body behind a guard, which must have admitted the call. */
  final long ifAdmitted(boolean admitted, long input) {
    if (!admitted) {
      throw new IllegalStateException("a guard that should admit every call did not");
    }
    return record(System.nanoTime(), Work.body(input));
  }

  /** Records the time since {@code start}, and passes the call's result on. */
  final long record(long start, long result) {
    record(start);
    return result;
  }
}
