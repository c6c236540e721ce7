package dev.fusebox.lab.drill.ready.limiter;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.Outcomes;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Findings;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.ready.DrilledTarget;
import dev.fusebox.lab.drill.ready.TargetLimit;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The limiter drill's checks of how many calls were admitted, by the agents' counts. */
final class LimiterCriteria {
  static final List<String> IDS =
      List.of(
          "limiter.enabled",
          "limiter.below",
          "limiter.shared",
          "limiter.admitted",
          "limiter.balance",
          "limiter.distinguishable",
          "limiter.refused",
          "limiter.fast",
          "limiter.even",
          "limiter.agree");

  private static final double BALANCE = 0.25;

  private final LimitedCalls counted;
  private final DrilledTarget target;
  private final ExpectedAdmissions allowance;

  private final Findings findings;

  LimiterCriteria(LimitedCalls counted, ExpectedAdmissions allowance, Findings findings) {
    this.counted = counted;
    this.target = counted.target();
    this.allowance = allowance;

    this.findings = findings;
  }

  static long admitted(Outcomes outcomes) {
    return outcomes.total() - outcomes.refused();
  }

  void judgeBelow(PhaseRecord below, Optional<RedisOutage> outage) {
    Claim claim = new Claim("limiter.below", "Below the limit, nothing is refused");
    Outcomes outcomes = counted.atTheLimit(below.whole());
    long calls = Math.max(outcomes.total(), below.tally().count());
    if (calls == 0 || outcomes.total() > 0.9 * allowance.perSecond() * below.seconds() + 1) {
      findings.add(
          claim.skip(
              calls == 0
                  ? "no call was due in the time"
                  : "traffic from elsewhere is not below the limit"));
      return;
    }
    long refused = Math.max(outcomes.refused(), below.tally().count(ClientOutcome.REFUSED));
    // A burst of less than a fifth of a second cannot absorb calls that a hiccup has bunched.
    boolean shallow =
        allowance.capacity() < 0.2 * allowance.perSecond() && !allowance.limit().waits();
    findings.add(
        claim.judge(
            refused <= (shallow ? 0.2 : 0.01) * calls,
            refused + " of " + calls + " refused at " + Amounts.rate(calls / below.seconds()),
            () ->
                outage
                    .map(RedisOutage::diagnosis)
                    .or(() -> elsewhere(below))
                    .orElseGet(
                        () ->
                            new Diagnosis(
                                "Less is admitted than the limit says: it is lower than expected, a call costs more than one permit, or one instance gets the load.",
                                "The rate, burst and cost, any @Cost parameter, and methods that share the limiter's name."))));
  }

  void judgeAdmitted(PhaseRecord above, Optional<RedisOutage> outage) {
    Span span = above.steady();
    Outcomes outcomes = counted.atTheLimit(span);
    double seconds = span.seconds();
    double offered = outcomes.total() / seconds;
    long admitted = admitted(outcomes);
    boolean over = admitted > allowance.most(seconds, offered) || outcomes.refused() == 0;
    boolean under = admitted < allowance.least(seconds, offered);
    findings.measure("offered", "Offered", offered, "/s");
    findings.measure("admitted", "Admitted", admitted / seconds, "/s");
    findings.conclude(
        "Of "
            + Amounts.rate(offered)
            + " offered, "
            + Amounts.rate(admitted / seconds)
            + " were admitted, against a limit of "
            + Amounts.rate(allowance.perSecond())
            + ".");
    findings.add(
        new Claim(
                "limiter.admitted",
                "Above the limit, " + Amounts.rate(allowance.perSecond()) + " is admitted")
            .judge(
                !over && !under,
                Amounts.rate(admitted / seconds) + " of " + Amounts.rate(offered),
                () ->
                    misconfigured()
                        .or(() -> outage.map(RedisOutage::diagnosis))
                        .orElseGet(() -> under ? tooFew(above, offered) : tooMany())));
  }

  /** Instances that hold to their shares admit the right total too, and prove nothing of Redis. */
  void judgeSharing(Optional<RedisOutage> outage) {
    Criterion judged =
        new Claim("limiter.shared", "Redis decides the shared limit")
            .judge(
                outage.isEmpty(),
                outage.map(RedisOutage::what).orElse("throughout, on every instance"),
                () -> outage.orElseThrow().diagnosis());
    boolean momentary = outage.filter(RedisOutage::momentary).isPresent();
    findings.add(momentary ? judged.as(Criterion.Status.WARNING) : judged);
  }

  void judgeBalance(PhaseRecord above) {
    if (allowance.instances() > 1) {
      findings.add(
          new Claim("limiter.balance", "The load is even across the instances")
              .advise(isBalanced(above), shares(above), () -> unbalanced(above)));
    }
  }

  private Optional<Diagnosis> misconfigured() {
    TargetLimit limit = allowance.limit();
    double configured = limit.total(allowance.instances());
    if (Math.abs(configured - allowance.perSecond()) <= 0.02 * configured) {
      return Optional.empty();
    }
    boolean multiplied =
        allowance.instances() > 1
            && Math.abs(limit.perSecond() - allowance.perSecond()) <= 0.02 * configured;
    return Optional.of(
        multiplied
            ? new Diagnosis(
                "Each of the "
                    + allowance.instances()
                    + " instances has the whole limit to itself.",
                "Set shared = true and give the agents a Redis, or divide the rate by the instances.")
            : new Diagnosis(
                "The limit in force is " + limit.describe() + ", not the one expected.",
                "fusebox settings " + target.shellWord() + " shows where it comes from."));
  }

  private Diagnosis tooMany() {
    return allowance.limit().keyed()
        ? new Diagnosis(
            "The requests have different keys, and each key has its own limit.",
            "Where the key comes from; send one key.")
        : new Diagnosis(
            "Calls cost less than expected, or the limiter is being reset or changed.",
            "Any @Cost parameter, the events on the dashboard, and whether all instances use the same Redis.");
  }

  private Diagnosis tooFew(PhaseRecord above, double offered) {
    if (!allowance.limit().shared() && !isBalanced(above)) {
      return unbalanced(above);
    }
    return elsewhere(above)
        .orElseGet(
            () ->
                offered < 1.1 * allowance.perSecond()
                    ? new Diagnosis(
                        "The application cannot take as much as its limit, so the limit protects nothing.",
                        "fusebox drill knee finds what it can take.")
                    : new Diagnosis(
                        "The permits go elsewhere: a call costs more than one, or other methods or callers share the limiter or the key.",
                        "Any @Cost parameter and the limiter's name; --expect-rate gives the rate in calls."));
  }

  /** A refusal that is not this limiter's. */
  private Optional<Diagnosis> elsewhere(PhaseRecord record) {
    Span span = record.whole();
    Outcomes own = span.counts(target.names()).outcomes();
    if (own.open() + own.full() + own.off() > 0) {
      return Optional.of(
          new Diagnosis(
              "The method's breaker, bulkhead or switch refuses calls first.",
              "Its outcomes on the dashboard."));
    }
    Optional<String> other =
        span.called().stream()
            .filter(
                name ->
                    !target.names().contains(name) && span.counts(name).outcomes().refused() > 0)
            .findFirst();
    if (other.isPresent()) {
      return Optional.of(
          new Diagnosis(
              "A guard on " + other.get() + " refuses calls too.",
              "Whether that guard is meant to be the tighter one."));
    }
    return record.tally().count(ClientOutcome.REFUSED) > 1.1 * own.refused() + 2
        ? Optional.of(
            new Diagnosis(
                "Something before the method refuses requests by itself.",
                "Limits in a gateway, a proxy or a filter."))
        : Optional.empty();
  }

  private Map<String, Long> callsByMember(PhaseRecord record) {
    Span span = record.whole();
    Map<String, Long> calls = new LinkedHashMap<>();
    span.last().members().keySet().stream()
        .filter(member -> span.last().target(member, target.name()).isPresent())
        .forEach(member -> calls.put(member, span.counts(member, target.names()).calls()));
    return calls;
  }

  private boolean isBalanced(PhaseRecord record) {
    Collection<Long> calls = callsByMember(record).values();
    double mean = calls.stream().mapToLong(Long::longValue).average().orElse(0);
    // A balancer that picks at random strays by about the square root.
    return calls.stream()
        .allMatch(count -> Math.abs(count - mean) <= Math.max(BALANCE * mean, 3 * Math.sqrt(mean)));
  }

  private String shares(PhaseRecord record) {
    Map<String, Long> calls = callsByMember(record);
    double all = Math.max(1, calls.values().stream().mapToLong(Long::longValue).sum());
    return calls.entrySet().stream()
        .map(e -> e.getKey() + " " + Amounts.percent(e.getValue() / all))
        .collect(joining(", "));
  }

  private Diagnosis unbalanced(PhaseRecord record) {
    return new Diagnosis(
        "The load is uneven ("
            + shares(record)
            + "), so one instance can refuse while another has permits left.",
        "The balancer's weights and sticky sessions, or give one --url for each instance. A shared limit does not depend on balance.");
  }
}
