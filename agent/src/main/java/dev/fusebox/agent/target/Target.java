package dev.fusebox.agent.target;

import dev.fusebox.agent.fault.FaultPoint;
import dev.fusebox.agent.metrics.HistoryClock;
import dev.fusebox.agent.metrics.Meter;
import dev.fusebox.agent.metrics.MeterStats;
import dev.fusebox.agent.metrics.ReadBuffers;
import dev.fusebox.agent.metrics.Timeline;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.EncodedHistogram;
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

  /** How many more of its calls {@link CallerSampler} samples. A race only adds a sample or two. */
  int samplesLeft = CallerSampler.FIRST_SAMPLES;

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

  /**
   * The listed target under which this one's calls are shown: itself, or an {@link OverflowTarget}.
   */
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

  final void tick(HistoryClock historyClock, long now, ReadBuffers buffers) {
    BreakerState breaker = guards.breakerState(now);
    Timeline past = timeline(historyClock, breaker != null && breaker != BreakerState.CLOSED);
    if (past != null) {
      past.tick(breaker, buffers);
    }
  }

  /** The timeline, which is made once there is something to put in it. */
  private @Nullable Timeline timeline(HistoryClock historyClock, boolean tripped) {
    if (timeline == null && (tripped || meter().isUsed())) {
      synchronized (this) {
        if (timeline == null) {
          timeline = new Timeline(meter(), historyClock);
        }
      }
    }
    return timeline;
  }

  final TargetStats stats(HistoryClock historyClock, long now, ReadBuffers buffers) {
    Timeline past = timeline(historyClock, false);
    MeterStats reading = past == null ? MeterStats.UNUSED : past.read(now, buffers);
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

  final Histograms histograms(HistoryClock historyClock, ReadBuffers buffers) {
    Timeline past = timeline(historyClock, false);
    EncodedHistogram recent = past == null ? EncodedHistogram.EMPTY : past.recentLatencies(buffers);
    return meter().latencies(name(), recent, buffers);
  }

  final History history(long after) {
    Timeline past = timeline;
    return past == null ? new History(List.of(), List.of()) : past.history(after);
  }
}
