package dev.fusebox.lab.drill.file;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.text.Names;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.drill.file.Bound.Bare;
import dev.fusebox.lab.drill.file.Bound.Unit;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import dev.fusebox.lab.load.LoadResult;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * Reads the expectations on what the client sees: latency, outcomes, statuses, bodies and headers.
 */
record AnswerChecks(Expectation.Use use, Environment environment) {
  static final Map<String, Double> PERCENTILES =
      new TreeMap<>(Map.of("p50", 50.0, "p90", 90.0, "p95", 95.0, "p99", 99.0, "max", 100.0));

  private static final Map<String, List<ClientOutcome>> OUTCOMES =
      new TreeMap<>(
          Map.of(
              "succeeded", List.of(ClientOutcome.NORMAL, ClientOutcome.DEGRADED),
              "normal", List.of(ClientOutcome.NORMAL),
              "degraded", List.of(ClientOutcome.DEGRADED),
              "refused", List.of(ClientOutcome.REFUSED),
              "timedOut", List.of(ClientOutcome.TIMED_OUT),
              "errors", List.of(ClientOutcome.ERROR, ClientOutcome.UNANSWERED)));

  private static final ClientOutcome[] ANSWERED =
      EnumSet.complementOf(EnumSet.of(ClientOutcome.UNANSWERED)).toArray(ClientOutcome[]::new);

  static final List<String> KEYS =
      Stream.of(
              List.of("request", "status", "body", "headers", "share"),
              OUTCOMES.keySet(),
              PERCENTILES.keySet())
          .flatMap(Collection::stream)
          .toList();

  void read(YamlNode node, Map<String, Check> checks) {
    node.entries()
        .forEach(
            (key, value) -> {
              if (KEYS.stream().noneMatch(k -> same(k, key))
                  && TargetChecks.KEYS.stream().anyMatch(k -> same(k, key))) {
                throw value.error("the agents count this, so it needs a 'target' beside it");
              }
            });
    node.allowOnly(KEYS);
    OUTCOMES.forEach(
        (key, kinds) ->
            node.get(key).ifPresent(value -> checks.put(key, outcome(key, kinds, value))));
    PERCENTILES.forEach(
        (key, percent) ->
            node.get(key).ifPresent(value -> checks.put(key, latency(key, percent, value))));
    int before = checks.size();
    Optional<Bound> share =
        node.get("share").map(value -> bound(value, Bare.AT_LEAST, Unit.PERCENT, Unit.NUMBER));
    node.get("status").ifPresent(value -> checks.put("status", status(value, share)));
    node.get("body").ifPresent(value -> body(value, share, checks));
    node.get("headers")
        .ifPresent(
            all ->
                all.entries()
                    .forEach(
                        (name, value) -> checks.put("header " + name, header(name, value, share))));
    if (share.isPresent() && checks.size() == before) {
      throw node.require("share").error("goes with status, body or headers");
    }
  }

  private Check outcome(String key, List<ClientOutcome> kinds, YamlNode value) {
    Bound bound = bound(value, Bare.EXACTLY, Unit.NUMBER, Unit.PERCENT, Unit.RATE);
    return new Check(
        key + " " + bound.text(),
        e ->
            e.tally().count() == 0
                ? Reading.NONE
                : bound.read(
                    e.tally().count(kinds.toArray(ClientOutcome[]::new)),
                    e.tally().count(),
                    e.seconds()),
        AnswerChecks::diagnose,
        null);
  }

  private Check latency(String key, double percent, YamlNode value) {
    Bound bound = bound(value, Bare.AT_MOST, Unit.DURATION);
    return new Check(
        key + " " + bound.text(),
        e -> readLatency(e.tally(), percent, bound),
        e ->
            e.tally().count(ClientOutcome.UNANSWERED) > 0
                ? diagnose(e)
                : e.tally().latency().getValueAtPercentile(percent) < bound.least()
                    ? new Diagnosis(
                        "Answers are faster than expected: a delay did not reach them, or a guard cut it short.",
                        "The fault's target, and the timeouts.")
                    : new Diagnosis(
                        "Requests wait for a slow dependency, or queue behind others that do.",
                        "A @Timeout and a @CircuitBreaker on the slow call, and a @Bulkhead to keep it from taking every thread."),
        null);
  }

  /** A request with no answer is slower than any bound, however soon its connection failed. */
  private Reading readLatency(Tally tally, double percent, Bound bound) {
    long all = tally.count();
    long unanswered = tally.count(ClientOutcome.UNANSWERED);
    if (all == 0) {
      return Reading.NONE;
    }
    if (100.0 * unanswered > (100 - percent) * all) {
      return new Reading(
          bound.admits(Double.MAX_VALUE), unanswered + " of " + all + " had no answer");
    }
    long limit = use == Expectation.Use.EXPECT ? (long) bound.most() : Long.MAX_VALUE;
    double nanos =
        (double)
            tally.percentile(Math.min(100, percent * all / (all - unanswered)), limit, ANSWERED);
    return new Reading(bound.admits(nanos), Amounts.nanos(nanos));
  }

  private Check status(YamlNode value, Optional<Bound> share) {
    List<Integer> statuses =
        value.oneOrMany().stream().map(status -> status.asInt(100, 599)).toList();
    if (statuses.isEmpty()) {
      throw value.error("expected a status such as 200, or a list of them");
    }
    return each(
        "status " + statuses.stream().map(String::valueOf).collect(joining(" or ")),
        answer -> statuses.contains(answer.status()),
        share);
  }

  private void body(YamlNode value, Optional<Bound> share, Map<String, Check> checks) {
    Optional<YamlNode> contains =
        value.isMap()
            ? value.allowOnly("contains", "lacks", "matches").get("contains")
            : Optional.of(value);
    contains.ifPresent(
        node -> {
          String text = environment.text(node);
          checks.put(
              "body",
              each("body contains " + shown(node), answer -> answer.body().contains(text), share));
        });
    if (value.isMap()) {
      value
          .get("lacks")
          .ifPresent(
              node -> {
                String text = environment.text(node);
                checks.put(
                    "body lacks",
                    each(
                        "body lacks " + shown(node),
                        answer -> !answer.body().contains(text),
                        share));
              });
      value
          .get("matches")
          .ifPresent(
              node -> {
                Pattern pattern = environment.read(node, AnswerChecks::compile);
                checks.put(
                    "body matches",
                    each(
                        "body matches " + shown(node),
                        answer -> finds(pattern, answer.body()),
                        share));
              });
    }
  }

  private Check header(String name, YamlNode value, Optional<Bound> share) {
    String wanted = environment.text(value).strip();
    return switch (wanted.toLowerCase(Locale.ROOT)) {
      case "present" ->
          each("header " + name + " present", answer -> answer.header(name) != null, share);
      case "absent" ->
          each("header " + name + " absent", answer -> answer.header(name) == null, share);
      default ->
          each(
              "header " + name + " is " + shown(value),
              answer -> wanted.equals(answer.header(name)),
              share);
    };
  }

  /**
   * A check of single answers: of all of them, or in an abort condition of any, unless a share is
   * given.
   */
  private Check each(String claim, Predicate<LoadResult> test, Optional<Bound> share) {
    Bound bound =
        share.orElse(
            Bound.parse(
                use == Expectation.Use.ABORT ? "over 0%" : "100%", Bare.EXACTLY, Unit.PERCENT));
    Predicate<LoadResult> answered = answer -> answer.status() != 0 && test.test(answer);
    return new Check(
        claim + share.map(given -> " in " + given.text()).orElse(""),
        e ->
            e.tally().count() == 0
                ? Reading.NONE
                : bound.read(e.passes().applyAsLong(answered), e.tally().count(), e.seconds()),
        AnswerChecks::diagnose,
        answered);
  }

  private Bound bound(YamlNode value, Bare bare, Unit... units) {
    return environment.read(value, text -> use.bound(text, bare, units));
  }

  private static Diagnosis diagnose(Evidence evidence) {
    Tally tally = evidence.tally();
    String seen = "The requests ended in " + tally.endings();
    if (tally.count(ClientOutcome.UNANSWERED) > 0) {
      return new Diagnosis(
          seen + ": the server is down, or has no thread left to answer.",
          "A slow dependency with no @Timeout or @Bulkhead around it.");
    }
    if (tally.count(ClientOutcome.ERROR, ClientOutcome.TIMED_OUT) > 0) {
      return new Diagnosis(
          seen + ": a failure reaches the client.",
          "Whether a @Fallback or @Retry covers that exception, and the application's log.");
    }
    return tally.count(ClientOutcome.REFUSED) > 0
        ? new Diagnosis(
            seen + ": a guard refuses another share than expected.",
            "Which target has the refusals, and its limit against the load.")
        : new Diagnosis(
            seen + ", " + tally.count(ClientOutcome.DEGRADED) + " of them marked degraded.",
            "Whether the phase's faults and switches touch this request, and what it answers to curl -i meanwhile.");
  }

  private static Pattern compile(String expression) {
    try {
      return Pattern.compile(expression);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException("not a regular expression: " + e.getDescription(), e);
    }
  }

  private static boolean finds(Pattern pattern, String body) {
    try {
      return pattern.matcher(body).find();
    } catch (StackOverflowError e) {
      return false; // A repeated group on a long body. The answer must still be counted.
    }
  }

  private static String shown(YamlNode value) {
    return Names.quote(Environment.shown(value.text()));
  }

  private static boolean same(String a, String b) {
    return Names.canonical(a).equals(Names.canonical(b));
  }
}
