package dev.fusebox.core.guard.retry;

import dev.fusebox.control.TargetKind;
import dev.fusebox.control.text.Durations;
import dev.fusebox.core.invoke.MemberRefs.Returns;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.GuardedMethod;
import dev.fusebox.core.kind.ValueType;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Declares {@code @Retry}. */
public final class RetryKind extends GuardKind {
  static final Attribute<Long> ATTEMPTS =
      Attribute.own("attempts", ValueType.POSITIVE, "3", "Attempts, the first included.");
  static final Attribute<Long> BACKOFF =
      Attribute.own("backoff", ValueType.WAIT, "100ms", "The first pause. It doubles.");
  static final Attribute<Long> MAX_BACKOFF =
      Attribute.own("maxBackoff", ValueType.WAIT, null, "The longest pause.");
  static final Attribute<Long> MAX_DURATION =
      Attribute.own(
          "maxDuration",
          ValueType.OPTIONAL_DURATION,
          "",
          "No attempt starts later than this after the first.");
  static final Attribute<String> RETRY_AFTER =
      Attribute.own(
              "retryAfter",
              ValueType.METHOD,
              "",
              "A method that gives the pause for a result or an exception.")
          .onlyOn(TargetKind.METHOD);
  private static final Attribute<Long> BUDGET =
      Attribute.own(
          "budget",
          ValueType.percent(0, 10_000),
          "20",
          "Retries stay under this per cent of recent calls.");

  public static final RetryKind KIND = new RetryKind();

  private static final long USUAL_MAX_BACKOFF_NANOS = 2_000_000_000L;

  private RetryKind() {
    super(
        "Retry",
        ATTEMPTS,
        BACKOFF,
        MAX_BACKOFF,
        MAX_DURATION,
        BUDGET,
        Attribute.ON,
        Attribute.IGNORE,
        Attribute.FAIL_WHEN,
        RETRY_AFTER);
  }

  @Override
  public @Nullable String derive(Attribute<?> attribute, Attributes guard) {
    return Durations.format(
        Duration.ofNanos(Math.max(USUAL_MAX_BACKOFF_NANOS, guard.get(BACKOFF))));
  }

  @Override
  public boolean isPerTester() {
    return true;
  }

  @Override
  public boolean appliesTo(TargetKind kind) {
    return kind == TargetKind.METHOD || kind == TargetKind.HTTP;
  }

  @Override
  public void check(Attributes guard) {
    require(
        guard.get(MAX_BACKOFF) >= guard.get(BACKOFF),
        "maxBackoff: it is shorter than backoff; raise it, or leave it out");
  }

  @Override
  public void link(Attributes guard, GuardedMethod method) {
    method.requireNoWritingTransaction();
    SingleUseArguments.warnOfParameters(method);
    if (!guard.get(Attribute.FAIL_WHEN).isEmpty()) {
      require(
          method.returns() != Returns.STREAM,
          "failWhen: a stream cannot be repeated once it has an element; have it fail with an"
              + " exception, and name that in on");
      method.linkJudge(Attribute.FAIL_WHEN, guard.get(Attribute.FAIL_WHEN), boolean.class);
    }
    if (!guard.get(RETRY_AFTER).isEmpty()) {
      method.linkJudge(RETRY_AFTER, guard.get(RETRY_AFTER), Duration.class);
    }
  }

  @Override
  protected void install(Attributes guard, ChainBuilder chain) {
    int percent = guard.get(BUDGET).intValue();
    RetryBudget budget = chain.state(chain.keyOf(guard), RetryBudget.class);
    if (budget == null) {
      budget = chain.keep(chain.keyOf(guard), new RetryBudget(percent, chain.now()));
    } else {
      budget.update(percent);
    }
    ExhaustedRetries givenUp = chain.state(key(), ExhaustedRetries.class);
    if (givenUp == null) {
      givenUp = chain.keep(key(), new ExhaustedRetries());
    }
    chain.countIgnored(guard.filter());
    chain.add(new RetryGuard(guard, budget, givenUp, chain.target().kind() == TargetKind.METHOD));
  }
}
