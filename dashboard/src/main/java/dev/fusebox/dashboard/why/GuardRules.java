package dev.fusebox.dashboard.why;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.Status;
import dev.fusebox.control.TargetStats;
import dev.fusebox.dashboard.why.Insight.Severity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Explains what a target's guards are doing, from its figures. */
final class GuardRules {
  /** Half of what the default retry budget allows. */
  private static final double NOTABLE_AMPLIFICATION = 1.1;

  private static final double HARMFUL_AMPLIFICATION = 1.5;

  private final TargetStats target;
  private final Outcomes recent;
  private final List<Insight> insights;

  GuardRules(TargetStats target, List<Insight> insights) {
    this.target = target;
    this.recent = target.recent().outcomes();
    this.insights = insights;
  }

  void explain(Status.Redis redis) {
    BreakerStats breaker = target.breaker();
    if (breaker != null) {
      breaker(breaker);
    }
    retries();
    fallback();
    for (LimiterStats limiter : target.limiters()) {
      limiter(limiter, redis);
    }
    refusals();
  }

  private void breaker(BreakerStats breaker) {
    BreakerStats.Keys keys = breaker.keys();
    if (breaker.forced()) {
      say(
          "breakerForced",
          Severity.WARNING,
          "The breaker was forced "
              + (breaker.state() == BreakerState.OPEN
                  ? "open, so it refuses every call"
                  : "closed, so no failure will open it")
              + " until it is reset.");
    } else if (keys != null && keys.count() > 1 && keys.notClosed() > 0) {
      say(
          "breakerKeysOpen",
          keys.notClosed() < keys.count() ? Severity.WARNING : Severity.CRITICAL,
          "The breaker is open or probing for "
              + keys.notClosed()
              + " of the "
              + keys.count()
              + " values of "
              + keys.per()
              + ", so their calls are refused without being sent.");
    } else if (breaker.state() == BreakerState.OPEN) {
      long seconds = (breaker.openForMillis() + 999) / 1000;
      say(
          "breakerOpen",
          Severity.CRITICAL,
          "The breaker is open, so calls are refused without being sent. "
              + (seconds > 0
                  ? "It lets probes through in " + seconds + " s."
                  : "The next call will be a probe."));
    } else if (breaker.state() == BreakerState.HALF_OPEN) {
      say(
          "breakerProbing",
          Severity.WARNING,
          "The breaker is half-open: it closes if all its probes succeed, and opens again at the"
              + " first failure.");
    } else if (breaker.failureRate() > 0 || breaker.slowRate() > 0) {
      closedDespiteTrouble(breaker);
    }
  }

  private void closedDespiteTrouble(BreakerStats breaker) {
    if (breaker.calls() < breaker.minCalls()) {
      say(
          "breakerNeedsCalls",
          Severity.WARNING,
          "The breaker is closed because only "
              + breaker.calls()
              + " of the "
              + breaker.minCalls()
              + " calls it needs "
              + (breaker.calls() == 1 ? "has" : "have")
              + " come.");
    } else if (recent.failed() + recent.timedOut() > 0 || breaker.slowRate() > 0) {
      String trouble = breaker.failureRate() >= breaker.slowRate() ? "failed" : "were slow";
      say(
          "breakerBelowThreshold",
          Severity.INFO,
          "The breaker is closed because only "
              + Words.number(Math.max(breaker.failureRate(), breaker.slowRate()))
              + "% of the "
              + breaker.calls()
              + " calls in its window "
              + trouble
              + ", which is below its threshold.");
    }
  }

  private void retries() {
    long retries = target.recent().retries();
    long calls = recent.total() - recent.refused();
    double amplification = calls == 0 ? 1 : 1 + (double) retries / calls;
    if (amplification >= NOTABLE_AMPLIFICATION) {
      say(
          "retryAmplification",
          amplification >= HARMFUL_AMPLIFICATION ? Severity.WARNING : Severity.INFO,
          "Retries are multiplying the load by "
              + Words.number(amplification)
              + ": "
              + Words.count(calls, "call")
              + " made "
              + (calls + retries)
              + " attempts in the last 10 s.");
    }
  }

  private void fallback() {
    if (target.fallbackDependencies().isEmpty()) {
      return;
    }
    List<String> common =
        target.fallbackDependencies().stream()
            .filter(name -> name.equals(target.name()) || target.dependencies().contains(name))
            .toList();
    if (!common.isEmpty()) {
      say(
          "fallbackCallsDependency",
          Severity.CRITICAL,
          "The fallback calls "
              + Words.names(common)
              + ", the dependency that it stands in for, so it will fail when it is needed.");
    }
  }

  private void limiter(LimiterStats limiter, Status.Redis redis) {
    Integer percent = limiter.warmUpPercent();
    if (percent != null && percent < 100 && recent.limited() > 0) {
      say(
          "limiterWarmingUp",
          Severity.INFO,
          "The limit is warming up, and admits " + percent + "% of its " + limiter.rate() + ".");
    }
    if (limiter.shared() && redis.mode() == Status.Redis.Mode.NONE) {
      say(
          "sharedWithoutRedis",
          Severity.WARNING,
          "The shared limit of "
              + limiter.rate()
              + " applies to each instance alone, because no Redis is configured.");
    } else if (limiter.shared() && redis.mode() == Status.Redis.Mode.LOCAL_SHARE) {
      say(
          "redisDown",
          Severity.WARNING,
          "Redis is not answering, so each instance holds itself to 1/"
              + redis.instances()
              + " of the shared limit of "
              + limiter.rate()
              + ".");
    }
    if (limiter.overflowed() > 0) {
      say(
          "keysOverflowed",
          Severity.WARNING,
          "The table of keys for "
              + limiter.per()
              + " has been full, so "
              + Words.count(limiter.overflowed(), "call")
              + " shared a bucket with other keys. Raise maxKeys.");
    }
  }

  private void refusals() {
    if (recent.limited() > 0) {
      String rates = Words.names(target.limiters().stream().map(Words::limit).toList());
      refusal(
          "limited",
          recent.limited(),
          rates.isEmpty()
              ? "a rate limit beneath it was reached"
              : "they went over the limit of " + rates);
    }
    if (recent.full() > 0) {
      refusal("bulkheadFull", recent.full(), whyFull(target.bulkhead()));
    }
    if (recent.shed() > 0) {
      refusal("shed", recent.shed(), "calls of their priority are being shed");
    }
    if (recent.off() > 0) {
      refusal("switchedOff", recent.off(), "the feature was switched off");
    }
    if (target.wouldRefuse() > 0) {
      say(
          "observeOnly",
          Severity.INFO,
          "In observe-only mode, guards have let through "
              + Words.count(target.wouldRefuse(), "call")
              + " that they would have refused.");
    }
  }

  private static String whyFull(@Nullable BulkheadStats bulkhead) {
    if (bulkhead == null) {
      return "a bulkhead beneath it was full";
    }
    BulkheadStats.Adaptive adaptive = bulkhead.adaptive();
    return adaptive == null || bulkhead.size() >= adaptive.ceiling()
        ? "every slot of the bulkhead was in use"
        : "the adaptive bulkhead admits "
            + Words.count(bulkhead.size(), "call")
            + " at once, to keep latency down";
  }

  private void refusal(String kind, long refused, String reason) {
    say(
        kind,
        Severity.INFO,
        refused
            + " of "
            + Words.count(recent.total(), "call")
            + " in the last 10 s "
            + (refused == 1 ? "was" : "were")
            + " refused because "
            + reason
            + ".");
  }

  private void say(String kind, Severity severity, String sentence) {
    insights.add(new Insight(kind, severity, target.name(), null, sentence));
  }
}
