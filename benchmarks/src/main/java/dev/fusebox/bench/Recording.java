package dev.fusebox.bench;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.core.metrics.Counts;
import dev.fusebox.core.metrics.Meter;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Recorder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Records one latency in the agent's counts, and in HdrHistogram's thread-safe types. It needs the
 * agent's classes on the class path, so {@code scripts/measure/recording-cost} runs it.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class Recording {
  private static final long HIGHEST_NANOS = TimeUnit.HOURS.toNanos(1);
  private static final int DIGITS = EncodedHistogram.SIGNIFICANT_DIGITS;

  private final Counts counts = new Meter().successes();
  private final AtomicHistogram atomicHistogram = new AtomicHistogram(HIGHEST_NANOS, DIGITS);
  private final Recorder recorder = new Recorder(HIGHEST_NANOS, DIGITS);
  private final Recorder packedRecorder = new Recorder(DIGITS, true);

  /** One thread's latencies, spread around a millisecond. */
  @State(Scope.Thread)
  public static class Latencies {
    private static final int SIZE = 4096;

    private final SplittableRandom random = new SplittableRandom();
    private final long[] nanos =
        LongStream.generate(() -> (long) (1e6 * Math.exp(0.5 * random.nextGaussian())))
            .limit(SIZE)
            .toArray();
    private int taken;

    long next() {
      return nanos[taken++ & (SIZE - 1)];
    }
  }

  @Benchmark
  public void fusebox(Latencies latencies) {
    counts.record(latencies.next());
  }

  @Benchmark
  public void atomicHistogram(Latencies latencies) {
    atomicHistogram.recordValue(latencies.next());
  }

  @Benchmark
  public void recorder(Latencies latencies) {
    recorder.recordValue(latencies.next());
  }

  @Benchmark
  public void packedRecorder(Latencies latencies) {
    packedRecorder.recordValue(latencies.next());
  }
}
