package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.Latency;
import dev.fusebox.lab.drill.result.DrillTimeline;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.load.LoadResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What was seen in one phase. A request belongs to the phase in which it was due, so answers keep
 * coming in after the phase has ended: see {@link PhaseRunner#settle}.
 */
public final class PhaseRecord implements Load.Listener {
  /** Samples are thinned to this share of the time elapsed, so that a long phase stays small. */
  private static final double THINNING = 0.002;

  private static final double MIN_SLICE_SECONDS = 0.5;
  private static final int MIN_SLICE_REQUESTS = 4;

  final DrillPhase phase;
  private final Sample before;
  private final List<Sample> samples = new ArrayList<>();
  private final Tally tally;
  private final double start;
  private final long perSlice;
  private final Map<Long, Tally> slices = new ConcurrentHashMap<>();
  private @Nullable Sample after;

  PhaseRecord(DrillPhase phase, Sample before, Sample first, double start) {
    this.phase = phase;
    this.before = judged(before);
    this.tally = new Tally(phase.reading);
    this.start = start;
    double sliceSeconds = Math.max(MIN_SLICE_SECONDS, phase.seconds / 1000);
    this.perSlice = Math.max(MIN_SLICE_REQUESTS, Math.round(phase.rate * sliceSeconds));
    samples.add(judged(first));
  }

  /** A phase that sends nothing is about the traffic from elsewhere. */
  private Sample judged(Sample sample) {
    return phase.rate > 0 ? sample : sample.everybody();
  }

  public String name() {
    return phase.name;
  }

  /** The requests a second that were asked for; 0 if the phase only watched. */
  public double rate() {
    return phase.rate;
  }

  public Tally tally() {
    return tally;
  }

  /** The samples taken while the phase's load and conditions were both on: for rates. */
  public Span steady() {
    return new Span(List.copyOf(samples));
  }

  /** From before the conditions changed until the last answers came: for exact counts. */
  public Span whole() {
    Span steady = new Span(List.of(before)).then(steady());
    return after == null ? steady : steady.then(new Span(List.of(after)));
  }

  /** As {@link #whole}, without the moment in which the conditions were changing. */
  public Span inForce() {
    return after == null ? steady() : steady().then(new Span(List.of(after)));
  }

  /** Whether the agents have counted a call of a target as one of the drill's own. */
  public boolean wasFollowedTo(String target) {
    return before.isOwn() && whole().counts(target).calls() > 0;
  }

  /** A target's counts: of the drill's own calls if it was followed there, or else of all. */
  public TargetCounts counts(String target) {
    return counts(List.of(target));
  }

  /** The same for several targets together. */
  public TargetCounts counts(List<String> targets) {
    return (targets.stream().anyMatch(this::wasFollowedTo) ? whole() : whole().everybody())
        .counts(targets);
  }

  /** Whether a target got a call for every other request, or more. */
  public boolean mostRequestsCall(String target) {
    return counts(target).calls() >= Math.max(1, tally.requests() / 2);
  }

  /** How often each request calls a target: a whole number, and at least 1. */
  public long callsPerRequest(String target) {
    return Math.max(1, Math.round((double) counts(target).calls() / tally.requests()));
  }

  /** How long it has run. */
  public double seconds() {
    return Math.max(0, samples.get(samples.size() - 1).at() - start);
  }

  @Override
  public long mostRequests() {
    return phase.mostRequests;
  }

  @Override
  public void sent(LoadRequest request, long lagNanos) {
    tally.sent(request, lagNanos);
    phase.listeners.forEach(listener -> listener.sent(request, lagNanos));
  }

  @Override
  public void answered(LoadResult answer) {
    slices
        .computeIfAbsent(answer.index() / perSlice, key -> new Tally(phase.reading))
        .answered(answer);
    phase.listeners.forEach(listener -> listener.answered(answer));
    // Last, so that whoever sees nothing pending finds every listener up to date.
    tally.answered(answer);
  }

  void add(Sample sample) {
    int last = samples.size() - 1;
    if (last > 0
        && samples.get(last).transitions().isEmpty()
        && sample.at() - samples.get(last - 1).at() < THINNING * (sample.at() - start)) {
      samples.remove(last);
    }
    samples.add(judged(sample));
  }

  void close(Sample last) {
    after = judged(last);
  }

  boolean isClosed() {
    return after != null;
  }

  double start() {
    return start;
  }

  /** The timeline's steps. A last slice that is less than half full is left out. */
  List<DrillTimeline.Step> steps() {
    List<DrillTimeline.Step> steps = new ArrayList<>();
    new TreeMap<>(slices)
        .forEach(
            (number, slice) -> {
              if (number == 0 || 2 * slice.count() >= perSlice) {
                Map<String, Double> rates = new LinkedHashMap<>();
                slice
                    .counts()
                    .forEach((kind, count) -> rates.put(kind, phase.rate * count / slice.count()));
                double middle = (number * perSlice + slice.count() / 2.0) / phase.rate;
                steps.add(
                    new DrillTimeline.Step(
                        start + Math.min(middle, seconds()), rates, Latency.of(slice.latency())));
              }
            });
    return steps;
  }
}
