package dev.fusebox.lab.drill.file;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Histograms;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.TargetCounts;
import dev.fusebox.lab.drill.file.Bound.Bare;
import dev.fusebox.lab.drill.file.Bound.Unit;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import dev.fusebox.lab.report.PlainText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * Reads the expectations on what the agents count: outcomes, downstream calls, retries and
 * breakers.
 */
record TargetChecks(Expectation.Use use, Environment environment) {
  private static final Map<String, ToLongFunction<TargetCounts>> COUNTS = counts();

  /** The counts that can say that a target was left alone. The others need calls to judge. */
  private static final Set<String> PRESENCE = Set.of("calls", "attempts", "sent", "ok");

  static final List<String> KEYS =
      Stream.of(
              List.of("target", "amplification", "breaker", "transitions"),
              COUNTS.keySet(),
              AnswerChecks.PERCENTILES.keySet())
          .flatMap(Collection::stream)
          .toList();

  private static Map<String, ToLongFunction<TargetCounts>> counts() {
    Map<String, ToLongFunction<TargetCounts>> counts = new LinkedHashMap<>();
    counts.put("calls", TargetCounts::calls);
    for (Outcome outcome : Outcome.values()) {
      counts.put(outcome.key(), c -> c.outcomes().get(outcome));
    }
    counts.put("refused", c -> c.outcomes().refused());
    counts.put("fallbacks", TargetCounts::fallbacks);
    counts.put("stale", TargetCounts::stale);
    counts.put("retries", TargetCounts::retries);
    counts.put("injected", TargetCounts::injected);
    counts.put("attempts", TargetCounts::attempts);
    counts.put("sent", TargetCounts::sent);
    return counts;
  }

  void read(YamlNode node, Map<String, Check> checks) {
    node.allowOnly(KEYS);
    node.get("transitions").ifPresent(value -> checks.put("transitions", transitions(value)));
    node.get("breaker")
        .ifPresent(value -> checks.put("breaker", breaker(value.asEnum(BreakerState.class))));
    COUNTS.forEach(
        (key, count) ->
            node.get(key).ifPresent(value -> checks.put(key, count(key, count, value))));
    node.get("amplification").ifPresent(value -> checks.put("amplification", amplification(value)));
    AnswerChecks.PERCENTILES.forEach(
        (key, percent) ->
            node.get(key).ifPresent(value -> checks.put(key, latency(key, percent, value))));
  }

  private Check count(String key, ToLongFunction<TargetCounts> count, YamlNode value) {
    Bound bound = bound(value, Bare.EXACTLY, Unit.NUMBER, Unit.PERCENT, Unit.RATE);
    return new Check(
        key + " " + bound.text(),
        e -> {
          long found = count.applyAsLong(e.counts());
          return found + e.counts().calls() == 0 && !PRESENCE.contains(key)
              ? Reading.NONE
              : bound.read(found, e.counts().calls(), e.seconds());
        },
        TargetChecks::diagnose,
        null);
  }

  private Check amplification(YamlNode value) {
    Bound bound = bound(value, Bare.AT_MOST, Unit.NUMBER);
    return new Check(
        "attempts for each call " + bound.text(),
        e -> {
          TargetCounts counts = e.counts();
          long first = counts.attempts() - counts.retries();
          double factor = (double) counts.attempts() / first;
          return first <= 0
              ? Reading.NONE
              : new Reading(
                  bound.admits(factor),
                  Amounts.number(factor)
                      + " ("
                      + first
                      + " calls, "
                      + counts.retries()
                      + " retries)");
        },
        e ->
            new Diagnosis(
                "Retries add another share of load than expected. Below 50 calls a second, the budget's floor of 10 retries a second decides.",
                "retry.attempts, retry.budget and retry.on."),
        null);
  }

  private Check latency(String key, double percent, YamlNode value) {
    if (use != Expectation.Use.EXPECT) {
      throw value.error(
          "a target's latency is read when a phase has ended, so it can stand only under expect");
    }
    Bound bound = bound(value, Bare.AT_MOST, Unit.DURATION);
    return new Check(
        key + " " + bound.text(),
        e -> {
          Histogram all = e.span().latency(e.targets(), Histograms::all);
          double nanos = (double) all.getValueAtPercentile(percent);
          return all.getTotalCount() == 0
              ? Reading.NONE
              : new Reading(bound.admits(nanos), Amounts.nanos(nanos));
        },
        e ->
            new Diagnosis(
                "The target's calls take another time than expected, retries and backoff included.",
                "Its timeout and retry settings against the fault's delay."),
        null);
  }

  private static Check breaker(BreakerState wanted) {
    return new Check(
        "breaker " + word(wanted),
        e ->
            wanted == BreakerState.CLOSED && !e.calledSinceStart()
                ? Reading.NONE
                : eachBreaker(
                    e,
                    (member, name) -> {
                      BreakerState state =
                          e.span().last().breaker(member, name).orElseThrow().state();
                      return new Reading(state == wanted, word(state));
                    }),
        TargetChecks::diagnoseBreaker,
        null);
  }

  private static Check transitions(YamlNode value) {
    boolean none = value.isScalar() && Names.canonical(value.text()).equals("none");
    List<BreakerState> wanted =
        none
            ? List.of()
            : value.oneOrMany().stream().map(state -> state.asEnum(BreakerState.class)).toList();
    return new Check(
        wanted.isEmpty() ? "breaker does not change" : "breaker goes " + words(wanted),
        e ->
            wanted.isEmpty() && e.counts().calls() == 0
                ? Reading.NONE
                : eachBreaker(
                    e,
                    (member, name) -> {
                      List<BreakerState> seen =
                          e.whole().transitions(member, name).stream()
                              .map(Sample.Transition::to)
                              .toList();
                      int found = 0;
                      for (BreakerState state : seen) {
                        found += found < wanted.size() && wanted.get(found) == state ? 1 : 0;
                      }
                      return new Reading(
                          wanted.isEmpty() ? seen.isEmpty() : found == wanted.size(),
                          seen.isEmpty() ? "no change" : words(seen));
                    }),
        TargetChecks::diagnoseBreaker,
        null);
  }

  /** The first reading that does not hold, among the breakers of the instances that get traffic. */
  private static Reading eachBreaker(Evidence evidence, BiFunction<String, String, Reading> read) {
    Sample last = evidence.span().last();
    List<Reading> readings = new ArrayList<>();
    for (String name : evidence.targets()) {
      List<String> busy = evidence.whole().membersCalling(name);
      for (String member : busy.isEmpty() ? last.members().keySet() : busy) {
        if (last.breaker(member, name).isPresent()) {
          Reading reading = read.apply(member, name);
          readings.add(
              reading.holds() || last.members().size() == 1
                  ? reading
                  : new Reading(false, reading.measured() + " on " + member));
        }
      }
    }
    return readings.stream()
        .min(Comparator.comparing(Reading::holds))
        .orElse(new Reading(false, "it has no breaker in force"));
  }

  private Bound bound(YamlNode value, Bare bare, Unit... units) {
    return environment.read(value, text -> use.bound(text, bare, units));
  }

  private static Diagnosis diagnose(Evidence evidence) {
    TargetCounts counts = evidence.counts();

    return counts.calls() == 0
        ? new Diagnosis(
            "The target was not called in this phase.",
            "Whether the requests reach it, or a guard before it refuses them.")
        : new Diagnosis(
            "Its calls ended as "
                + counts.endings()
                + ", with "
                + Amounts.count(counts.fallbacks(), "fallback")
                + ": its guards act otherwise than expected, or are off.",
            "fusebox settings "
                + PlainText.shellWord(evidence.targets().get(0))
                + ", and who else calls it.");
  }

  private static Diagnosis diagnoseBreaker(Evidence evidence) {
    return new Diagnosis(
        "The breaker is off, does not count these failures, or the phase is too short for its window and openFor.",
        "fusebox settings "
            + PlainText.shellWord(evidence.targets().get(0))
            + "; fusebox drill breaker names the cause.");
  }

  private static String words(List<BreakerState> states) {
    return states.stream().limit(12).map(TargetChecks::word).collect(joining(" → "))
        + (states.size() > 12 ? " …" : "");
  }

  private static String word(BreakerState state) {
    return state.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
