package dev.fusebox.core.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.Outcome;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeterTest {
  private final Meter meter = new Meter();

  private Histograms latencies() {
    return meter.latencies("a.Orders#find", EncodedHistogram.EMPTY, new ReadBuffers());
  }

  @Test
  void itsBucketsAreThoseOfAnHdrHistogram() {
    Random random = new Random(1);
    Histogram reference = new Histogram(2);
    for (int i = 0; i < 50_000; i++) {
      long nanos = random.nextLong(1L << random.nextInt(1, 47));
      meter.record(Outcome.OK, nanos);
      reference.recordValue(nanos);
    }

    assertThat(latencies().ok().decode()).isEqualTo(reference);
  }

  @Test
  void timesOutOfRangeAreClampedAndCountedOnce() {
    for (long nanos : new long[] {0, -1, Long.MIN_VALUE, 10 * Buckets.MAX_NANOS, Long.MAX_VALUE}) {
      meter.record(Outcome.OK, nanos);
    }

    Histogram latencies = latencies().ok().decode();
    assertThat(latencies.getTotalCount()).isEqualTo(5);
    assertThat(latencies.getValueAtPercentile(60)).isZero();
    assertThat(latencies.getValueAtPercentile(80)).isEqualTo(Buckets.MAX_NANOS);
  }

  @Test
  @SuppressWarnings("EnumOrdinal") // It gives each outcome a different count.
  void eachOutcomeIsCountedUnderItsOwnName() {
    for (Outcome outcome : Outcome.values()) {
      for (int i = 0; i <= outcome.ordinal(); i++) {
        meter.record(outcome, 1_000);
      }
    }

    assertThat(meter.totals()).startsWith(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    assertThat(latencies().failed().decode().getTotalCount()).isEqualTo(2 + 3 + 9 + 10);
  }

  @Test
  void theCountOfSentAttemptsNeverFallsWhileAnUnsentOneIsUnderWay() {
    meter.record(Outcome.OK, 1);
    assertThat(meter.totals()[CountIndex.SENT]).isEqualTo(1);

    meter.unsent();
    assertThat(meter.totals()[CountIndex.SENT]).isEqualTo(1);

    meter.retry();
    meter.record(Outcome.OK, 1);
    assertThat(meter.totals()[CountIndex.ATTEMPTS]).isEqualTo(3);
    assertThat(meter.totals()[CountIndex.SENT]).isEqualTo(2);
  }

  @Test
  void theThreadThatOwnsARowAndThoseThatShareOneLoseNoCall() throws InterruptedException {
    Runnable calls =
        () -> {
          for (int i = 0; i < 500_000; i++) {
            meter.record(Outcome.OK, 100);
          }
        };
    calls.run();
    List<Thread> others = Stream.generate(() -> new Thread(calls)).limit(7).toList();
    others.forEach(Thread::start);
    calls.run();
    for (Thread other : others) {
      other.join();
    }

    assertThat(latencies().ok().decode().getTotalCount()).isEqualTo(9 * 500_000);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 7})
  void threadsThatReportOneIdLoseNoCall(long id) throws InterruptedException {
    class Worker extends Thread {
      @Override
      public long getId() {
        return id;
      }

      @Override
      public void run() {
        for (int i = 0; i < 2_000_000; i++) {
          meter.record(Outcome.OK, 100);
        }
      }
    }
    List<Worker> workers = Stream.generate(Worker::new).limit(4).toList();
    workers.forEach(Thread::start);
    for (Thread worker : workers) {
      worker.join();
    }

    assertThat(latencies().ok().decode().getTotalCount()).isEqualTo(4 * 2_000_000);
  }

  @Test
  void oneThreadNeitherAllocatesNorStripes() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    meter.record(Outcome.OK, 1_024);
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 1_000_000; i++) {
      meter.record(Outcome.OK, 1_024 + i % 1_024);
    }

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(500_000);
    assertThat(meter.histograms[0].stripes()).isEqualTo(1);
  }
}
