package dev.fusebox.core.target;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FailureStats;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.History;
import dev.fusebox.control.Latency;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.Setting;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.Wire;
import dev.fusebox.core.fault.FaultPoint;
import dev.fusebox.core.metrics.CountIndex;
import dev.fusebox.core.metrics.HistoryClock;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.metrics.ReadBuffers;
import dev.fusebox.core.metrics.Timeline;
import dev.fusebox.core.request.CallGraphNode;
import dev.fusebox.core.request.DependencyFailure;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.request.Wires;
import dev.fusebox.core.tester.Tester;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A method or a dependency: its meter, its faults, its guards and its history. */
public class Target extends FaultPoint implements CallGraphNode {
  private final TargetKind kind;
  final FailureLog failures = new FailureLog();
  private final @Nullable HangWatch hangs;
  private volatile GuardView guards = GuardView.NONE;
  private volatile @Nullable Timeline timeline;
  private final Wires bodyWires = new Wires(Wire.Source.BODY);
  private final Wires fallbackWires = new Wires(Wire.Source.FALLBACK);
  private final Wires requestWires = new Wires(Wire.Source.REQUEST);

  /** For a dependency: whether it has had its first call. A race only repeats what follows that. */
  boolean hasBeenCalled;

  Target(String name, String signature, Meter meter) {
    this(name, signature, List.of(), meter);
  }

  Target(String name, String signature, List<String> aliases, Meter meter) {
    super(name, signature, aliases, meter);
    kind = TargetKind.of(name);
    hangs = kind == TargetKind.METHOD || kind == TargetKind.ROUTE ? null : new HangWatch();
  }

  public final TargetKind kind() {
    return kind;
  }

  public final void guards(GuardView view) {
    guards = view;
  }

  /** The settings of another library's guards. Other kinds of target have none. */
  public final List<Setting> foreignSettings() {
    List<Setting> settings = new ArrayList<>();
    guards
        .foreignSettings()
        .forEach(
            (key, value) ->
                settings.add(new Setting(name(), key, value, Setting.Source.LIBRARY, null, null)));
    return settings;
  }

  /** False for one of the short-lived targets that stand for those beyond the limit on rows. */
  public boolean hasRow() {
    return true;
  }

  /**
   * The listed target under which this one's calls are shown: itself, or an {@link OverflowTarget}.
   */
  Target row() {
    return this;
  }

  @Override
  public final Wires bodyWires() {
    return bodyWires;
  }

  @Override
  public final Wires fallbackWires() {
    return fallbackWires;
  }

  @Override
  public final Wires requestWires() {
    return requestWires;
  }

  final void allowSamples(int more) {
    bodyWires.allowSamples(more);
    fallbackWires.allowSamples(more);
  }

  private static List<String> called(List<Wire> wires, boolean byFallback) {
    return wires.isEmpty()
        ? List.of()
        : wires.stream()
            .filter(wire -> (wire.source() == Wire.Source.FALLBACK) == byFallback)
            .map(Wire::to)
            .distinct()
            .toList();
  }

  /** Notes the address that a load balancer chose for a call. */
  public void calledAt(String address) {}

  List<String> addresses() {
    return List.of();
  }

  /** Begins to watch a dependency call for a hang, if it falls in the sample. */
  public final HangWatch.@Nullable Watched watchForHang(InboundRequest request, long now) {
    HangWatch watch = row().hangs;
    return watch == null ? null : watch.watch(request, now);
  }

  /**
   * Notes how a call to this route or method failed, beside the meter's count of it. What failed
   * the request since the call began is taken for the reason. If nothing did, this call is the
   * reason for its callers.
   */
  public final void failed(
      FailureCause cause, @Nullable InboundRequest request, long began, long now) {
    Target row = row();
    DependencyFailure beneath = request == null ? null : request.lastFailure();
    if (beneath != null && beneath.at() - began >= 0 && beneath.dependency() != row) {
      row.failures.failed(cause, beneath.dependency().name(), isMarked(request), now);
    } else {
      ended(cause, request, now);
    }
  }

  /**
   * Notes how a call that waited for no other ended, for the target and for the request that made
   * it.
   *
   * @param cause null for a success
   */
  public final void ended(
      @Nullable FailureCause cause, @Nullable InboundRequest request, long now) {
    Target row = row();
    if (cause != null) {
      row.failures.failed(cause, null, isMarked(request), now);
    }
    if (request == null) {
      return;
    }
    if (cause == null) {
      request.answeredBy(row);
    } else {
      request.failedBy(new DependencyFailure(row, cause, now));
    }
  }

  private static boolean isMarked(@Nullable InboundRequest request) {
    return request != null && request.mark() != null;
  }

  final void tick(HistoryClock clock, long now, ReadBuffers buffers) {
    if (hangs != null) {
      hangs.tick(this, now);
    }
    if (clock.endsSecond()) {
      failures.sweep(meter(), now);
    }
    BreakerState breaker = guards.breakerState(now);
    Timeline past = timeline(clock, breaker != null && breaker != BreakerState.CLOSED);
    if (past != null) {
      past.tick(breaker, guards.adaptiveLimit(), buffers);
    }
  }

  /** The timeline, which is made once there is something to put in it. */
  private @Nullable Timeline timeline(HistoryClock clock, boolean tripped) {
    if (timeline == null && (tripped || meter().isUsed())) {
      synchronized (this) {
        if (timeline == null) {
          timeline = new Timeline(meter(), clock);
        }
      }
    }
    return timeline;
  }

  final TargetStats stats(HistoryClock clock, long now, ReadBuffers buffers) {
    long[] totals = meter().totals();
    Timeline past = timeline(clock, false);
    Timeline.Summary summary =
        past == null ? Timeline.Summary.NONE : past.summarize(totals, now, buffers);
    return stats(totals, summary, guards, failures.stats(now), now);
  }

  /** The figures of a tester's calls. They have no history, and so nothing recent. */
  final TargetStats stats(Tester tester, long now, ReadBuffers buffers) {
    Meter own = meterOf(tester);
    Histograms latencies = histograms(tester, buffers);
    Latency latency =
        own.isUsed()
            ? Latency.of(EncodedHistogram.sum(List.of(latencies.ok(), latencies.failed())))
            : Latency.NONE;
    return stats(
        own.totals(),
        new Timeline.Summary(latency, TargetStats.Recent.IDLE),
        guards.seenBy(tester),
        List.of(),
        now);
  }

  final Histograms histograms(Tester tester, ReadBuffers buffers) {
    return meterOf(tester).latencies(name(), EncodedHistogram.EMPTY, buffers);
  }

  private Meter meterOf(Tester tester) {
    return Objects.requireNonNullElseGet(tester.findMeter(meter()), Meter::new);
  }

  private TargetStats stats(
      long[] totals,
      Timeline.Summary summary,
      GuardView view,
      List<FailureStats> failed,
      long now) {
    Outcomes outcomes = Outcomes.of(totals);
    List<Wire> wires = new ArrayList<>();
    bodyWires.addTo(wires);
    fallbackWires.addTo(wires);
    requestWires.addTo(wires);
    return new TargetStats(
        name(),
        kind,
        signature(),
        outcomes.total(),
        outcomes,
        totals[CountIndex.FALLBACKS],
        totals[CountIndex.STALE],
        totals[CountIndex.RETRIES],
        totals[CountIndex.INJECTED],
        totals[CountIndex.ATTEMPTS],
        totals[CountIndex.SENT],
        totals[CountIndex.WOULD_REFUSE],
        summary.latency(),
        summary.recent(),
        view.sections(),
        view.breaker(now),
        view.limiters(now),
        view.bulkhead(),
        called(wires, false),
        called(wires, true),
        List.copyOf(wires),
        failed,
        addresses());
  }

  final Histograms histograms(HistoryClock clock, ReadBuffers buffers) {
    Timeline past = timeline(clock, false);
    EncodedHistogram recent = past == null ? EncodedHistogram.EMPTY : past.recentLatencies(buffers);
    return meter().latencies(name(), recent, buffers);
  }

  final History history(long after) {
    Timeline past = timeline;
    return past == null ? new History(List.of(), List.of()) : past.history(after);
  }
}
