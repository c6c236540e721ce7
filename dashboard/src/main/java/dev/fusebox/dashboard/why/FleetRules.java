package dev.fusebox.dashboard.why;

import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Status;
import dev.fusebox.control.TargetStats;
import dev.fusebox.dashboard.why.Insight.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Points out where the members of a fleet differ from each other. */
final class FleetRules {
  private FleetRules() {}

  static void explain(InstanceSnapshot reading, List<Insight> insights) {
    for (Status.Member member : reading.status().members()) {
      if (member.error() != null) {
        insights.add(
            new Insight(
                "instanceDown",
                Severity.WARNING,
                null,
                null,
                "The figures leave out " + member.id() + ": " + member.error() + "."));
      }
      if (!member.missed().isEmpty()) {
        insights.add(
            new Insight(
                "instanceMissedChange",
                Severity.WARNING,
                null,
                null,
                member.id() + " " + Words.names(member.missed()) + "."));
      }
    }
    Map<String, Map<String, TargetStats>> guarded = new LinkedHashMap<>();
    reading.targets().stream()
        .filter(target -> !target.limiters().isEmpty() || target.breaker() != null)
        .forEach(target -> guarded.put(target.name(), new LinkedHashMap<>()));
    reading
        .byMember()
        .forEach(
            (member, targets) ->
                targets.forEach(
                    target -> {
                      Map<String, TargetStats> copies = guarded.get(target.name());
                      if (copies != null) {
                        copies.put(member, target);
                      }
                    }));
    guarded.forEach(
        (target, copies) -> {
          disagreement(
                  "limitsDisagree",
                  Severity.WARNING,
                  "These instances disagree on the limit: ",
                  target,
                  copies,
                  FleetRules::limits)
              .ifPresent(insights::add);
          disagreement(
                  "breakersDiffer",
                  Severity.INFO,
                  "Each instance has its own breaker, and they differ: ",
                  target,
                  copies,
                  FleetRules::breaker)
              .ifPresent(insights::add);
        });
  }

  private static Optional<Insight> disagreement(
      String kind,
      Severity severity,
      String opening,
      String target,
      Map<String, TargetStats> copies,
      Function<TargetStats, String> opinion) {
    Map<String, List<String>> camps = new LinkedHashMap<>();
    copies.forEach(
        (member, copy) ->
            camps.computeIfAbsent(opinion.apply(copy), unused -> new ArrayList<>()).add(member));
    if (camps.size() < 2) {
      return Optional.empty();
    }
    String sentence =
        camps.entrySet().stream()
            .map(camp -> camp.getKey() + " on " + Words.names(camp.getValue()))
            .collect(Collectors.joining("; ", opening, "."));
    return Optional.of(new Insight(kind, severity, target, null, sentence));
  }

  private static String limits(TargetStats target) {
    StringJoiner limits = new StringJoiner(" and ").setEmptyValue("no limit");
    for (LimiterStats limiter : target.limiters()) {
      limits.add(
          Words.limit(limiter)
              + (limiter.shared() ? " shared" : "")
              + (limiter.algorithm().equals("TOKEN_BUCKET")
                  ? ""
                  : " (" + plain(limiter.algorithm(), ' ') + ")"));
    }
    return limits.toString();
  }

  private static String breaker(TargetStats target) {
    BreakerStats breaker = target.breaker();
    return breaker == null ? "none" : plain(breaker.state().name(), '-');
  }

  private static String plain(String constant, char separator) {
    return constant.toLowerCase(Locale.ROOT).replace('_', separator);
  }
}
