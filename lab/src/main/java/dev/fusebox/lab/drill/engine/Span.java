package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Histograms;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** A run of samples, oldest first, and what the agents counted between the first and the last. */
public record Span(List<Sample> samples) {

  public static Span between(Sample from, Sample to) {
    return new Span(List.of(from, to));
  }

  public Sample first() {
    return samples.get(0);
  }

  public Sample last() {
    return samples.get(samples.size() - 1);
  }

  public double seconds() {
    return last().at() - first().at();
  }

  /** The end of this span: at least so many seconds of it, if it is that long. */
  public Span tail(double seconds) {
    int from = samples.size() - 1;
    while (from > 0 && last().at() - samples.get(from).at() < seconds) {
      from--;
    }
    return new Span(samples.subList(from, samples.size()));
  }

  /** This span and one that follows it. */
  @SuppressWarnings("ReferenceEquality") // One sample may end this span and begin the next.
  public Span then(Span later) {
    return new Span(
        Stream.concat(
                samples.stream(), later.samples.stream().skip(later.first() == last() ? 1 : 0))
            .toList());
  }

  public TargetCounts counts(String member, String target) {
    return last().counts(member, target).minus(first().counts(member, target));
  }

  /** On one instance, over these targets. */
  public TargetCounts counts(String member, Collection<String> targets) {
    return targets.stream()
        .map(target -> counts(member, target))
        .reduce(TargetCounts.NONE, TargetCounts::plus);
  }

  /** Over all instances. */
  public TargetCounts counts(String target) {
    return last().members().keySet().stream()
        .map(member -> counts(member, target))
        .reduce(TargetCounts.NONE, TargetCounts::plus);
  }

  /** Over all instances and these targets. */
  public TargetCounts counts(Collection<String> targets) {
    return targets.stream().map(this::counts).reduce(TargetCounts.NONE, TargetCounts::plus);
  }

  /** The same time with everybody's calls, and the guards that all share. */
  public Span everybody() {
    return new Span(samples.stream().map(Sample::everybody).toList());
  }

  /** The calls that were not the drill's, if its own were counted apart. */
  public long othersCalls(Collection<String> targets) {
    return Math.max(0, everybody().counts(targets).calls() - counts(targets).calls());
  }

  /** How often an instance lost or found its Redis. */
  public long redisChanges() {
    return last().redisChanges() - first().redisChanges();
  }

  /** How often an instance was found without its Redis, in about ten looks a second. */
  public long redisAbsences() {
    return last().redisAbsences() - first().redisAbsences();
  }

  /** The names of the targets that were called, the busiest first. */
  public List<String> called() {
    Map<String, Long> calls = new HashMap<>();
    for (String name : last().names("*")) {
      TargetCounts counts = counts(name);
      if (counts.calls() + counts.injected() > 0) {
        calls.put(name, counts.calls());
      }
    }
    return calls.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The instances on which a target was called. */
  public List<String> membersCalling(String target) {
    return last().members().keySet().stream()
        .filter(member -> counts(member, target).calls() > 0)
        .toList();
  }

  public List<Sample.Transition> transitions(String member, String target) {
    return samples.stream()
        .skip(1)
        .flatMap(sample -> sample.transitions().stream())
        .filter(change -> change.member().equals(member) && change.target().equals(target))
        .toList();
  }

  /** Some of watched targets' latencies. The span must run from one phase boundary to another. */
  public Histogram latency(
      Collection<String> targets, Function<Histograms, EncodedHistogram> which) {
    Histogram rise = latencyAt(last(), targets, which);
    // Counts fall if an agent restarts, and Histogram.subtract refuses to go below zero.
    Histogram earlier = new Histogram(rise);
    for (HistogramIterationValue bucket : latencyAt(first(), targets, which).recordedValues()) {
      long nanos = bucket.getValueIteratedTo();
      long left = rise.getCountBetweenValues(nanos, nanos);
      if (left > 0) {
        earlier.recordValueWithCount(nanos, Math.min(left, bucket.getCountAtValueIteratedTo()));
      }
    }
    rise.subtract(earlier);
    return rise;
  }

  private static Histogram latencyAt(
      Sample sample, Collection<String> targets, Function<Histograms, EncodedHistogram> which) {
    return EncodedHistogram.sum(
        targets.stream()
            .filter(sample.latencies()::containsKey)
            .map(sample.latencies()::get)
            .map(which)
            .toList());
  }
}
