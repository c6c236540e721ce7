package dev.fusebox.core.guard.breaker;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.TargetKind;
import dev.fusebox.core.guard.key.KeyTable;
import dev.fusebox.core.guard.timeout.TimeoutKind;
import dev.fusebox.core.invoke.MethodAccess;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.GuardedMethod;
import dev.fusebox.core.kind.ValueType;
import dev.fusebox.core.metrics.EventLog;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Declares {@code @CircuitBreaker}. */
public final class BreakerKind extends GuardKind {
  private static final ValueType<Long> THRESHOLD = ValueType.percent(1, 100);

  private static final Attribute<Long> FAILURE_RATE =
      Attribute.common(
          "failureRate", THRESHOLD, "50", "The per cent of failed calls that opens it.");
  private static final Attribute<WindowSize> WINDOW =
      Attribute.common("window", new WindowType(), "100", "A number of calls, or a duration.");
  private static final Attribute<Long> MIN_CALLS =
      Attribute.common("minCalls", ValueType.POSITIVE, null, "It judges no fewer calls than this.");
  static final Attribute<Long> SLOW_CALL =
      Attribute.common(
          "slowCall", ValueType.OPTIONAL_DURATION, "", "A call that takes longer is slow.");
  private static final Attribute<Long> SLOW_RATE =
      Attribute.common("slowRate", THRESHOLD, "50", "The per cent of slow calls that opens it.");
  private static final Attribute<Long> OPEN_FOR =
      Attribute.common("openFor", ValueType.DURATION, "10s", "How long it refuses every call.");
  private static final Attribute<Long> MAX_OPEN_FOR =
      Attribute.common(
          "maxOpenFor",
          ValueType.OPTIONAL_DURATION,
          null,
          "The open time doubles after each failed probe, up to this.");
  private static final Attribute<Long> PROBES =
      Attribute.common("probes", ValueType.POSITIVE, "3", "The trial calls that must succeed.");
  private static final Attribute<Long> MAX_KEYS =
      Attribute.common(
              "maxKeys", ValueType.POSITIVE, "10000", "How many keys have a breaker of their own.")
          .onlyOn(TargetKind.METHOD, TargetKind.ROUTE);

  public static final BreakerKind KIND = new BreakerKind();

  private static final int USUAL_MIN_CALLS = 10;

  /** The calls that the windows of all keys may hold together, at a byte each. */
  private static final long MOST_CALLS_OF_KEYS = 256_000_000;

  /** One of the two is 0. */
  private record WindowSize(int calls, long nanos) {}

  private static final class WindowType extends ValueType<WindowSize> {
    @Override
    protected String normalise(String text) {
      return (isCount(text) ? POSITIVE : DURATION).tidy(text);
    }

    @Override
    public WindowSize read(String tidy) {
      return isCount(tidy)
          ? new WindowSize(Integer.parseInt(tidy), 0)
          : new WindowSize(0, DURATION.read(tidy));
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of("type", List.of("integer", "string"));
    }
  }

  private BreakerKind() {
    super(
        "CircuitBreaker",
        FAILURE_RATE,
        WINDOW,
        MIN_CALLS,
        SLOW_CALL,
        SLOW_RATE,
        OPEN_FOR,
        MAX_OPEN_FOR,
        PROBES,
        Attribute.ON,
        Attribute.IGNORE,
        Attribute.FAIL_WHEN,
        Attribute.PER,
        MAX_KEYS,
        Attribute.NAME,
        Attribute.OBSERVE_ONLY);
  }

  @Override
  public @Nullable String derive(Attribute<?> attribute, Attributes guard) {
    if (attribute == MAX_OPEN_FOR) {
      return guard.text(OPEN_FOR);
    }
    int calls = guard.get(WINDOW).calls();
    return Integer.toString(calls > 0 ? Math.min(USUAL_MIN_CALLS, calls) : USUAL_MIN_CALLS);
  }

  @Override
  public boolean isPerTester() {
    return true;
  }

  @Override
  public void check(Attributes guard) {
    long calls = settings(guard).windowCalls();
    require(
        !guard.isKeyed()
            || calls * (guard.get(MAX_KEYS) + KeyTable.SHARED_STATES) <= MOST_CALLS_OF_KEYS,
        "maxKeys: so many windows of "
            + calls
            + " calls could take over 256 MB; lower maxKeys or window, or make the window a"
            + " duration");
  }

  @Override
  public void link(Attributes guard, GuardedMethod method) {
    if (!guard.get(Attribute.FAIL_WHEN).isEmpty()) {
      method.linkJudge(Attribute.FAIL_WHEN, guard.get(Attribute.FAIL_WHEN), boolean.class);
    }
  }

  /** What the page shows of a breaker whose method has not been loaded yet. */
  public static BreakerStats unused(Attributes guard) {
    return new BreakerStats(
        BreakerState.CLOSED, false, 0, guard.get(MIN_CALLS).intValue(), 0, 0, 0);
  }

  private static BreakerSettings settings(Attributes guard) {
    return new BreakerSettings(
        guard.get(FAILURE_RATE).intValue(),
        guard.get(WINDOW).calls(),
        guard.get(WINDOW).nanos(),
        guard.get(MIN_CALLS).intValue(),
        guard.get(SLOW_CALL),
        guard.get(SLOW_RATE).intValue(),
        guard.get(OPEN_FOR),
        guard.get(MAX_OPEN_FOR) > 0 ? guard.get(MAX_OPEN_FOR) : guard.get(OPEN_FOR),
        guard.get(PROBES).intValue());
  }

  @Override
  protected void install(Attributes guard, ChainBuilder chain) {
    String key = chain.keyOf(guard);
    Breakers breakers = chain.state(key, Breakers.class);
    if (breakers == null) {
      Announcer announcer = new Announcer(chain.users(key), chain.service(EventLog.class));
      breakers =
          chain.keep(
              key,
              new Breakers(settings(guard), announcer, chain.clock()::wasPausedAt, chain.now()));
    }
    breakers.update(
        settings(guard), guard.isKeyed() ? guard.get(MAX_KEYS).intValue() : 0, chain.now());
    chain.countIgnoredOnly(guard.filter());
    long timeoutNanos = TimeoutKind.enforcedNanos(chain.guard(TimeoutKind.KIND));
    int keyIndex = chain.links().keyIndex(guard.get(Attribute.PER));
    chain.add(new BreakerGuard(breakers, guard, keyIndex, timeoutNanos, chain.target()));
  }

  /** Logs a breaker's transitions under each method that uses it. */
  private record Announcer(Set<MethodAccess> users, EventLog events) implements Breaker.Listener {
    @Override
    public void changed(BreakerState from, BreakerState to, String reason) {
      users.stream()
          .map(MethodAccess::name)
          .distinct()
          .forEach(method -> events.add(method, to.event(), reason));
    }
  }
}
