package dev.fusebox.agent.metrics;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Distribution;
import dev.fusebox.control.History;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetStats;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A meter's past: counts in steps of 100 ms for 30 s, and with latencies in steps of 1 s for 10
 * minutes. Calls never touch it or its lock.
 *
 * <p>The recent figures are the meter's totals less a snapshot of 10 seconds ago, so they include
 * the latest call. That snapshot is moved on by the exact steps as they leave the window.
 */
public final class Timeline {
  private static final int FINE_STEPS = 300;
  private static final int SECONDS = 600;
  private static final int RECENT_SECONDS = 10;
  private static final BreakerState[] STATES = BreakerState.values();

  private final Meter meter;
  private final Beat beat;
  private final Follower follower;
  private final long[] atLastStep = new long[Figure.COUNT];
  private final StepLog fine = new StepLog();
  private final StepLog seconds = new StepLog();
  private final StepLog window = new StepLog();
  private final Snapshot atLastSecond = new Snapshot();
  private final Snapshot beforeWindow = new Snapshot();
  private boolean wasTripped;

  public Timeline(Meter meter, Beat beat) {
    this.meter = meter;
    this.beat = beat;
    this.follower = new Follower(meter);
  }

  /** Records the step that the beat has just ended. */
  public synchronized void tick(@Nullable BreakerState breaker, Scratch scratch) {
    Pairs step = scratch.first.clear();
    if (follower.read(scratch.figures, beat.endsSecond())) {
      step.addRise(atLastStep, scratch.figures);
      System.arraycopy(scratch.figures, 0, atLastStep, 0, Figure.COUNT);
    }
    boolean tripped = breaker != null && breaker != BreakerState.CLOSED;
    if (step.size() > 0 || tripped || wasTripped) {
      step.add(Figure.BREAKER, code(breaker));
      fine.append(beat.step(), step);
    }
    wasTripped |= tripped;
    if (beat.endsSecond()) {
      endSecond(breaker, scratch);
      wasTripped = tripped;
    }
  }

  private void endSecond(@Nullable BreakerState breaker, Scratch scratch) {
    Pairs step = scratch.first.clear();
    step.addRise(atLastSecond.figures, atLastStep);
    if (step.size() > 0 || wasTripped || follower.callPages() != 0) {
      step.add(Figure.BREAKER, code(breaker));
      addLatencies(step, follower.callPages(), atLastSecond, scratch);
      atLastSecond.add(step);
      window.append(beat.second(), step);
      scratch.second.clear().addOutline(step);
      seconds.append(beat.second(), scratch.second);
    }
    while (window.dropBefore(firstRecentSecond(), step)) {
      beforeWindow.add(step);
    }
    while (fine.dropBefore(beat.step() + 1 - FINE_STEPS, step)
        || seconds.dropBefore(beat.second() + 1 - SECONDS, step)) {
      step.clear();
    }
  }

  @SuppressWarnings("EnumOrdinal") // The code never leaves this JVM.
  private static int code(@Nullable BreakerState breaker) {
    return breaker == null ? 0 : breaker.ordinal() + 1;
  }

  private long firstRecentSecond() {
    return beat.second() + 1 - RECENT_SECONDS;
  }

  private void addLatencies(Pairs into, long pages, Snapshot since, Scratch scratch) {
    for (; pages != 0; pages &= pages - 1) {
      int number = Long.numberOfTrailingZeros(pages);
      meter.readCalls(scratch.page, number);
      since.addRise(into, number, scratch.page);
    }
  }

  /** The totals and the recent figures. */
  public synchronized Reading read(long now, Scratch scratch) {
    long[] totals = meter.totals();
    Pairs all = scratch.first.clear();
    Pairs recent = scratch.second.clear();
    recent.addRise(beforeWindow.figures, totals);
    for (long pages = meter.callPages(); pages != 0; pages &= pages - 1) {
      int number = Long.numberOfTrailingZeros(pages);
      meter.readCalls(scratch.page, number);
      all.addPage(number, scratch.page);
      beforeWindow.addRise(recent, number, scratch.page);
    }
    long[] lately = recent.figures();
    Outcomes outcomes = Outcomes.of(lately);
    return new Reading(
        Outcomes.of(totals),
        totals[Figure.FALLBACKS],
        totals[Figure.STALE],
        totals[Figure.RETRIES],
        totals[Figure.INJECTED],
        totals[Figure.ATTEMPTS],
        totals[Figure.SENT],
        totals[Figure.WOULD_REFUSE],
        all.latency(),
        new TargetStats.Recent(
            outcomes.total() / beat.secondsSince(firstRecentSecond(), now),
            outcomes,
            lately[Figure.FALLBACKS],
            lately[Figure.RETRIES],
            lately[Figure.INJECTED],
            recent.latency()));
  }

  /** The latencies of the last 10 seconds. */
  public synchronized Distribution recentLatencies(Scratch scratch) {
    addLatencies(scratch.first.clear(), meter.callPages(), beforeWindow, scratch);
    return scratch.first.distribution();
  }

  /** The steps that began after a time, in milliseconds since the epoch. */
  public synchronized History history(long after) {
    return new History(
        steps(fine, History.FINE_MILLIS, after), steps(seconds, History.SECOND_MILLIS, after));
  }

  private static List<History.Step> steps(StepLog log, int millis, long after) {
    List<History.Step> steps = new ArrayList<>();
    Pairs pairs = new Pairs();
    StepLog.Cursor cursor = log.cursor();
    while (cursor.next(Long.MAX_VALUE, pairs)) {
      long time = cursor.number() * millis;
      if (time > after) {
        long[] figures = pairs.figures();
        int breaker = (int) figures[Figure.BREAKER];
        steps.add(
            new History.Step(
                time,
                Outcomes.of(figures),
                figures[Figure.FALLBACKS],
                figures[Figure.RETRIES],
                figures[Figure.INJECTED],
                figures[Figure.ATTEMPTS],
                figures[Figure.SENT],
                breaker == 0 ? null : STATES[breaker - 1],
                pairs.distribution()));
      }
    }
    return steps;
  }
}
