package dev.fusebox.core.target;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FailureCause.Kind;
import dev.fusebox.control.FailureStats;
import dev.fusebox.control.Outcomes;
import dev.fusebox.core.metrics.Meter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which one target has lately failed. Only the first failure of a run takes a lock. A
 * new run takes the place of the one that has been quiet longest, once the log is full.
 */
final class FailureLog {
  private static final long RUN_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** A run ends sooner if calls have succeeded since, so that it does not date the next outage. */
  private static final long RECOVERY_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** A hanging call is noted again at each tick, for as long as it hangs. */
  private static final long HANG_GAP_NANOS = TimeUnit.SECONDS.toNanos(2);

  private static final class Run {
    final FailureCause cause;
    final @Nullable String dependency;
    final boolean testers;
    final long began;
    final long beganMillis;
    final LongAdder count = new LongAdder();
    volatile long last;

    /** The target's successes at the first sweep after the latest failure; -1 until then. */
    volatile long successesAtLast = -1;

    Run(FailureCause cause, @Nullable String dependency, boolean testers, long began, long now) {
      this.cause = cause;
      this.dependency = dependency;
      this.testers = testers;
      this.began = began;
      this.beganMillis = System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(now - began);
      this.last = now;
    }

    boolean isOver(long now) {
      return now - last > (cause.kind() == Kind.HANGING ? HANG_GAP_NANOS : RUN_GAP_NANOS);
    }

    boolean hasRecovered(long successes, long now) {
      if (successesAtLast < 0) {
        successesAtLast = successes;
      }
      return successes > successesAtLast && now - last > RECOVERY_NANOS;
    }

    FailureStats stats() {
      long lastMillis = beganMillis + TimeUnit.NANOSECONDS.toMillis(last - began);
      return new FailureStats(
          cause, dependency, Math.max(1, count.sum()), beganMillis, lastMillis, testers);
    }
  }

  private volatile List<Run> runs = List.of();

  void failed(FailureCause cause, @Nullable String dependency, boolean testers, long now) {
    run(cause, dependency, testers, now, now).count.increment();
  }

  /** Notes that a call which began earlier is still waiting. */
  void hanging(@Nullable String dependency, boolean testers, long began, long now) {
    run(new FailureCause(Kind.HANGING, null), dependency, testers, began, now);
  }

  private Run run(
      FailureCause cause, @Nullable String dependency, boolean testers, long began, long now) {
    Run run = find(cause, dependency, testers, now);
    if (run == null) {
      run = add(new Run(cause, dependency, testers, began, now), now);
    }
    run.last = now;
    run.successesAtLast = -1;
    return run;
  }

  /** Drops the runs that have ended. It is called each second. */
  void sweep(Meter meter, long now) {
    if (!runs.isEmpty()) {
      long successes = Outcomes.of(meter.totals()).ok();
      synchronized (this) {
        runs =
            runs.stream()
                .filter(run -> !run.isOver(now) && !run.hasRecovered(successes, now))
                .toList();
      }
    }
  }

  private @Nullable Run find(
      FailureCause cause, @Nullable String dependency, boolean testers, long now) {
    for (Run run : runs) {
      // A record's own equals would cost the first failure tens of milliseconds to link.
      if (run.cause.kind() == cause.kind()
          && Objects.equals(run.cause.detail(), cause.detail())
          && Objects.equals(run.dependency, dependency)
          && run.testers == testers
          && !run.isOver(now)) {
        return run;
      }
    }
    return null;
  }

  private synchronized Run add(Run fresh, long now) {
    Run known = find(fresh.cause, fresh.dependency, fresh.testers, now);
    if (known != null) {
      return known;
    }
    List<Run> kept = new ArrayList<>();
    Run quietest = null;
    for (Run run : runs) {
      if (!run.isOver(now)) {
        kept.add(run);
        quietest = quietest == null || run.last - quietest.last < 0 ? run : quietest;
      }
    }
    if (kept.size() == FailureStats.MAX_LISTED) {
      kept.remove(quietest);
    }
    kept.add(fresh);
    runs = kept;
    return fresh;
  }

  List<FailureStats> stats(long now) {
    List<Run> known = runs;
    return known.isEmpty()
        ? List.of()
        : known.stream()
            .filter(run -> !run.isOver(now))
            .map(Run::stats)
            .sorted(Comparator.comparingLong(FailureStats::count).reversed())
            .toList();
  }
}
