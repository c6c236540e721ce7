package dev.fusebox.core.metrics;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.History;
import dev.fusebox.control.Latency;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetStats;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A meter's history: its counts in steps of 100 ms for 30 s, and its counts and coarsened latencies
 * in steps of 1 s for 10 minutes. Calls never touch it or its lock.
 *
 * <p>The figures of the last 10 seconds are the meter's totals less a snapshot from before those
 * seconds, so they include the latest call. Each second is kept exactly while it is recent, and is
 * then added to that snapshot.
 */
public final class Timeline {
  private static final int FINE_STEPS = 300;
  private static final int SECONDS = 600;
  private static final int RECENT_SECONDS = 10;
  private static final BreakerState[] STATES = BreakerState.values();

  private final Meter meter;
  private final HistoryClock clock;
  private final RunningTotals runningTotals;
  private final long[] atLastStep = new long[CountIndex.COUNT];
  private final StepLog fine = new StepLog();
  private final StepLog seconds = new StepLog();
  private final StepLog recentSeconds = new StepLog();
  private final MeterSnapshot atLastSecond = new MeterSnapshot();
  private final MeterSnapshot beforeRecent = new MeterSnapshot();

  /** Whether the breaker was open or half-open in this second, or at the end of the one before. */
  private boolean wasTripped;

  public Timeline(Meter meter, HistoryClock clock) {
    this.meter = meter;
    this.clock = clock;
    this.runningTotals = new RunningTotals(meter);
  }

  /**
   * Records the step that has just ended. A step with no calls and a closed breaker is left out.
   */
  public synchronized void tick(@Nullable BreakerState breaker, int limit, ReadBuffers buffers) {
    SparseCounts step = buffers.first.clear();
    if (runningTotals.read(buffers.totals, clock.endsSecond())) {
      step.addRise(atLastStep, buffers.totals);
      System.arraycopy(buffers.totals, 0, atLastStep, 0, CountIndex.COUNT);
    }
    boolean tripped = breaker != null && breaker != BreakerState.CLOSED;
    if (step.size() > 0 || tripped || wasTripped) {
      step.add(CountIndex.BREAKER, code(breaker));
      step.add(CountIndex.LIMIT, limit);
      fine.append(clock.step(), step);
    }
    wasTripped |= tripped;
    if (clock.endsSecond()) {
      endSecond(breaker, limit, buffers);
      wasTripped = tripped;
    }
  }

  private void endSecond(@Nullable BreakerState breaker, int limit, ReadBuffers buffers) {
    SparseCounts step = buffers.first.clear();
    step.addRise(atLastSecond.totals, atLastStep);
    if (step.size() > 0 || wasTripped || runningTotals.callPages() != 0) {
      step.add(CountIndex.BREAKER, code(breaker));
      step.add(CountIndex.LIMIT, limit);
      addLatencies(step, runningTotals.callPages(), atLastSecond, buffers);
      atLastSecond.add(step);
      recentSeconds.append(clock.second(), step);
      buffers.second.clear().addCoarsened(step);
      seconds.append(clock.second(), buffers.second);
    }
    while (recentSeconds.dropBefore(firstRecentSecond(), step)) {
      beforeRecent.add(step);
    }
    while (fine.dropBefore(clock.step() + 1 - FINE_STEPS, step)) {}
    while (seconds.dropBefore(clock.second() + 1 - SECONDS, step)) {}
  }

  @SuppressWarnings("EnumOrdinal") // The code never leaves this JVM.
  private static int code(@Nullable BreakerState breaker) {
    return breaker == null ? 0 : breaker.ordinal() + 1;
  }

  private long firstRecentSecond() {
    return clock.second() + 1 - RECENT_SECONDS;
  }

  private void addLatencies(
      SparseCounts into, long pages, MeterSnapshot since, ReadBuffers buffers) {
    for (; pages != 0; pages &= pages - 1) {
      int number = Long.numberOfTrailingZeros(pages);
      meter.readCalls(buffers.page, number);
      since.addRise(into, number, buffers.page);
    }
  }

  /** The percentiles of all calls, and the figures of the last 10 seconds. */
  public record Summary(Latency latency, TargetStats.Recent recent) {
    public static final Summary NONE = new Summary(Latency.NONE, TargetStats.Recent.IDLE);
  }

  /** Summarizes the meter, whose {@link Meter#totals} the caller has just read. */
  public synchronized Summary summarize(long[] totals, long now, ReadBuffers buffers) {
    SparseCounts all = buffers.first.clear();
    SparseCounts recent = buffers.second.clear();
    recent.addRise(beforeRecent.totals, totals);
    for (long pages = meter.callPages(); pages != 0; pages &= pages - 1) {
      int number = Long.numberOfTrailingZeros(pages);
      meter.readCalls(buffers.page, number);
      all.addPage(number, buffers.page);
      beforeRecent.addRise(recent, number, buffers.page);
    }
    long[] lately = recent.totals();
    Outcomes outcomes = Outcomes.of(lately);
    return new Summary(
        buffers.summarize(all),
        new TargetStats.Recent(
            outcomes.total() / clock.secondsSince(firstRecentSecond(), now),
            outcomes,
            lately[CountIndex.FALLBACKS],
            lately[CountIndex.RETRIES],
            lately[CountIndex.INJECTED],
            buffers.summarize(recent)));
  }

  /** The latencies of the last 10 seconds. */
  public synchronized EncodedHistogram recentLatencies(ReadBuffers buffers) {
    addLatencies(buffers.first.clear(), meter.callPages(), beforeRecent, buffers);
    return buffers.encode(buffers.first);
  }

  /** The steps that began after a time, in milliseconds since the epoch. */
  public synchronized History history(long after) {
    return new History(
        steps(fine, History.FINE_MILLIS, after), steps(seconds, History.SECOND_MILLIS, after));
  }

  private static List<History.Step> steps(StepLog log, int millis, long after) {
    List<History.Step> steps = new ArrayList<>();
    ReadBuffers buffers = new ReadBuffers();
    SparseCounts counts = buffers.first;
    StepLog.Cursor cursor = log.cursor();
    while (cursor.next(Long.MAX_VALUE, counts)) {
      long time = cursor.number() * millis;
      if (time > after) {
        long[] totals = counts.totals();
        int breaker = (int) totals[CountIndex.BREAKER];
        steps.add(
            new History.Step(
                time,
                Outcomes.of(totals),
                totals[CountIndex.FALLBACKS],
                totals[CountIndex.RETRIES],
                totals[CountIndex.INJECTED],
                totals[CountIndex.ATTEMPTS],
                totals[CountIndex.SENT],
                breaker == 0 ? null : STATES[breaker - 1],
                buffers.encode(counts),
                totals[CountIndex.LIMIT] == 0 ? null : totals[CountIndex.LIMIT]));
      }
    }
    return steps;
  }
}
