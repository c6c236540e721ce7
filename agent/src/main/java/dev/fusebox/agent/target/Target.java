package dev.fusebox.agent.target;

import dev.fusebox.agent.fault.FaultPoint;
import dev.fusebox.agent.metrics.Beat;
import dev.fusebox.agent.metrics.Meter;
import dev.fusebox.agent.metrics.Reading;
import dev.fusebox.agent.metrics.Scratch;
import dev.fusebox.agent.metrics.Timeline;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Distribution;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.History;
import dev.fusebox.control.TargetStats;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method or a dependency: its meter, its faults, its guards and its history. */
public class Target extends FaultPoint {
  private static final int MAX_DEPENDENCIES = 50;

  private final TargetStats.Kind kind;
  private volatile GuardView guards = GuardView.NONE;
  private volatile @Nullable Timeline timeline;
  private volatile List<String> dependencies = List.of();
  private volatile List<String> fallbackDependencies = List.of();

  /** How many more of its calls may look for their caller. Racy, which costs a look or two. */
  int looksLeft = Callers.LOOKS;

  Target(String name, String signature, Meter meter) {
    super(name, signature, meter);
    kind = TargetStats.Kind.of(name);
  }

  public final TargetStats.Kind kind() {
    return kind;
  }

  public final void guards(GuardView view) {
    guards = view;
  }

  /** The row that shows this target's calls. */
  Target row() {
    return this;
  }

  final void addDependency(String name, boolean ofFallback) {
    List<String> known = ofFallback ? fallbackDependencies : dependencies;
    if (known.size() >= MAX_DEPENDENCIES || known.contains(name)) {
      return;
    }
    synchronized (this) {
      if (ofFallback) {
        fallbackDependencies = with(fallbackDependencies, name);
      } else {
        dependencies = with(dependencies, name);
      }
    }
  }

  private static List<String> with(List<String> names, String name) {
    List<String> more = new ArrayList<>(names);
    if (!more.contains(name)) {
      more.add(name);
    }
    return List.copyOf(more);
  }

  final void tick(Beat beat, long now, Scratch scratch) {
    BreakerState breaker = guards.breakerState(now);
    Timeline past = timeline(beat, breaker != null && breaker != BreakerState.CLOSED);
    if (past != null) {
      past.tick(breaker, scratch);
    }
  }

  /** The timeline, which is made once there is something to put in it. */
  private @Nullable Timeline timeline(Beat beat, boolean tripped) {
    if (timeline == null && (tripped || meter().isUsed())) {
      synchronized (this) {
        if (timeline == null) {
          timeline = new Timeline(meter(), beat);
        }
      }
    }
    return timeline;
  }

  final TargetStats stats(Beat beat, long now, Scratch scratch) {
    Timeline past = timeline(beat, false);
    Reading reading = past == null ? Reading.UNUSED : past.read(now, scratch);
    GuardView view = guards;
    return new TargetStats(
        name(),
        kind,
        signature(),
        reading.outcomes().total(),
        reading.outcomes(),
        reading.fallbacks(),
        reading.stale(),
        reading.retries(),
        reading.injected(),
        reading.attempts(),
        reading.sent(),
        reading.wouldRefuse(),
        reading.latency(),
        reading.recent(),
        view.sections(),
        view.breaker(now),
        view.limiters(now),
        view.bulkhead(),
        dependencies,
        fallbackDependencies);
  }

  final Histograms histograms(Beat beat, Scratch scratch) {
    Timeline past = timeline(beat, false);
    return new Histograms(
        name(),
        meter().okLatencies(),
        meter().failedLatencies(),
        meter().fallbackLatencies(),
        past == null ? Distribution.EMPTY : past.recentLatencies(scratch));
  }

  final History history(long after) {
    Timeline past = timeline;
    return past == null ? new History(List.of(), List.of()) : past.history(after);
  }
}
