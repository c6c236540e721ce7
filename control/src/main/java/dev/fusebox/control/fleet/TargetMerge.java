package dev.fusebox.control.fleet;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.FailureStats;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.Latency;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.Wire;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the members' targets. Percentiles come from the merged histograms, never from averages.
 */
final class TargetMerge {
  private TargetMerge() {}

  /** What one member says of its targets. */
  record MemberTargets(List<TargetStats> targets, List<Histograms> histograms) {}

  static List<TargetStats> targets(Collection<MemberTargets> members) {
    Map<String, List<Histograms>> histograms =
        byName(members.stream().map(MemberTargets::histograms), Histograms::target);
    // Decoding the histograms is most of the work, and a large fleet has a hundred thousand.
    return List.copyOf(
            byName(members.stream().map(MemberTargets::targets), TargetStats::name).values())
        .parallelStream()
        .map(copies -> target(copies, histograms.getOrDefault(copies.get(0).name(), List.of())))
        .toList();
  }

  static List<Histograms> histograms(Collection<List<Histograms>> byMember) {
    return byName(byMember.stream(), Histograms::target).entrySet().stream()
        .map(copies -> Histograms.sum(copies.getKey(), copies.getValue()))
        .toList();
  }

  private static <T> Map<String, List<T>> byName(
      Stream<List<T>> byMember, Function<T, String> name) {
    return byMember
        .flatMap(List::stream)
        .collect(Collectors.groupingBy(name, LinkedHashMap::new, Collectors.toList()));
  }

  private static Latency latency(Stream<EncodedHistogram> parts) {
    return Latency.of(EncodedHistogram.sum(parts.toList()));
  }

  /** The state that needs more attention. */
  static @Nullable BreakerState worse(@Nullable BreakerState a, @Nullable BreakerState b) {
    return severity(a) >= severity(b) ? a : b;
  }

  private static int severity(@Nullable BreakerState state) {
    return state == null
        ? 0
        : switch (state) {
          case CLOSED -> 1;
          case HALF_OPEN -> 2;
          case OPEN -> 3;
        };
  }

  private static TargetStats target(List<TargetStats> copies, List<Histograms> histograms) {
    TargetStats first = copies.get(0);
    Outcomes outcomes = outcomes(copies, TargetStats::outcomes);
    return new TargetStats(
        first.name(),
        first.kind(),
        first.signature(),
        outcomes.total(),
        outcomes,
        sum(copies, TargetStats::fallbacks),
        sum(copies, TargetStats::stale),
        sum(copies, TargetStats::retries),
        sum(copies, TargetStats::injected),
        sum(copies, TargetStats::attempts),
        sum(copies, TargetStats::sent),
        sum(copies, TargetStats::wouldRefuse),
        latency(histograms.stream().flatMap(copy -> Stream.of(copy.ok(), copy.failed()))),
        new TargetStats.Recent(
            copies.stream().mapToDouble(copy -> copy.recent().rate()).sum(),
            outcomes(copies, copy -> copy.recent().outcomes()),
            sum(copies, copy -> copy.recent().fallbacks()),
            sum(copies, copy -> copy.recent().retries()),
            sum(copies, copy -> copy.recent().injected()),
            latency(histograms.stream().map(Histograms::recent))),
        union(copies, TargetStats::guards),
        worstBreaker(copies),
        limiters(copies),
        bulkhead(copies),
        union(copies, TargetStats::dependencies),
        union(copies, TargetStats::fallbackDependencies),
        Wire.sum(copies.stream().map(TargetStats::wires).toList()),
        failures(copies),
        union(copies, TargetStats::addresses));
  }

  private static List<FailureStats> failures(List<TargetStats> copies) {
    Map<List<?>, FailureStats> runs = new LinkedHashMap<>();
    for (TargetStats copy : copies) {
      for (FailureStats run : copy.failures()) {
        runs.merge(
            Arrays.asList(run.cause(), run.dependency(), run.testers()), run, FailureStats::plus);
      }
    }
    return runs.values().stream()
        .sorted(Comparator.comparingLong(FailureStats::count).reversed())
        .limit(FailureStats.MAX_LISTED)
        .toList();
  }

  /** Each breaker judges alone, so adding their windows would describe none of them. */
  private static @Nullable BreakerStats worstBreaker(List<TargetStats> copies) {
    return copies.stream()
        .map(TargetStats::breaker)
        .filter(Objects::nonNull)
        .max(
            Comparator.<BreakerStats>comparingInt(breaker -> severity(breaker.state()))
                .thenComparing(BreakerStats::forced)
                .thenComparingDouble(BreakerStats::failureRate))
        .orElse(null);
  }

  /** The limits of the first member that has any, with the keys of all. */
  private static List<LimiterStats> limiters(List<TargetStats> copies) {
    List<LimiterStats> merged = new ArrayList<>();
    for (TargetStats copy : copies) {
      for (int i = 0; i < copy.limiters().size(); i++) {
        LimiterStats more = copy.limiters().get(i);
        if (i == merged.size()) {
          merged.add(more);
        } else {
          LimiterStats sum = merged.get(i);
          merged.set(
              i,
              new LimiterStats(
                  sum.rate(),
                  sum.algorithm(),
                  sum.shared(),
                  sum.per(),
                  sum.keys() + more.keys(),
                  sum.overflowed() + more.overflowed(),
                  // The coldest member's.
                  Stream.of(sum.warmUpPercent(), more.warmUpPercent())
                      .filter(Objects::nonNull)
                      .min(Comparator.naturalOrder())
                      .orElse(null)));
        }
      }
    }
    return merged;
  }

  private static @Nullable BulkheadStats bulkhead(List<TargetStats> copies) {
    return copies.stream()
        .map(TargetStats::bulkhead)
        .filter(Objects::nonNull)
        .reduce(BulkheadStats::plus)
        .orElse(null);
  }

  static <T> Outcomes outcomes(List<T> copies, Function<T, Outcomes> part) {
    return copies.stream().map(part).reduce(Outcomes.NONE, Outcomes::plus);
  }

  static <T> long sum(List<T> copies, ToLongFunction<T> part) {
    long sum = 0;
    for (T copy : copies) {
      sum += part.applyAsLong(copy);
    }
    return sum;
  }

  private static List<String> union(
      List<TargetStats> copies, Function<TargetStats, List<String>> part) {
    Set<String> union = new LinkedHashSet<>();
    copies.forEach(copy -> union.addAll(part.apply(copy)));
    return List.copyOf(union);
  }
}
