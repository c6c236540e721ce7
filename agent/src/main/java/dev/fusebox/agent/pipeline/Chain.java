package dev.fusebox.agent.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.guard.breaker.Breaker;
import dev.fusebox.agent.pipeline.Links.Returns;
import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.settings.Section;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The guards in force on one method. A change of settings makes a new chain over the old state. */
final class Chain {
  private static final Links UNLINKED =
      new Links(
          new Links.Member("", "", "", false),
          Returns.VALUE,
          List.of(),
          -1,
          -1,
          List.of(),
          List.of());

  static final Chain NONE = new Chain(UNLINKED, null);

  final Links links;
  final MethodSettings settings;
  final @Nullable String unusable;
  final boolean onlyObserves;

  final Switchboard.@Nullable Feature feature;

  /** Null unless the method has a priority: only then is it shed. */
  final @Nullable Switchboard shedding;

  final Level level;
  final @Nullable Retries retry;
  final @Nullable Breaker breaker;
  final ExceptionFilter breakerFilter;
  final boolean breakerObserves;
  final long slowCallNanos;
  final Limits limits;

  /** The timeout that is enforced, or 0. */
  final long timeoutNanos;

  /** The timeout that is only observed, or 0. */
  final long observedTimeoutNanos;

  final @Nullable Slots bulkhead;
  final @Nullable Recovery recovery;

  /** Whether a call cannot be admitted without its {@link Invocation}. */
  final boolean needsArguments;

  /** Whether a success cannot be judged without the value. */
  final boolean readsResult;

  /** Whether keys come from accessors, and not straight from the arguments. */
  final boolean readsAccessors;

  /** Whether guards need the arguments as keys, and for nothing else. */
  final boolean argumentsAreKeys;

  private final boolean async;

  /** Whether a call that is admitted at once holds no more than a {@link Pass} can. */
  private final boolean fitsPass;

  private final @Nullable String[] refusalMessages = new String[Outcome.values().length];

  private Chain(Links links, @Nullable String unusable) {
    this(new MethodSettings("", List.of(), List.of()), links, null, unusable);
  }

  Chain(MethodSettings settings, Links links, GuardStore.Claims claims) {
    this(settings, links, claims, null);
  }

  @SuppressWarnings("NullAway") // There are claims whenever there are guards.
  private Chain(
      MethodSettings settings,
      Links links,
      GuardStore.@Nullable Claims claims,
      @Nullable String unusable) {
    this.links = links;
    this.settings = settings;
    this.unusable = unusable;
    onlyObserves = settings.onlyObserves();

    GuardSettings switchable = settings.enabled(Section.SWITCHABLE);
    feature = switchable == null ? null : claims.feature(switchable.text("value"));
    GuardSettings priority = settings.enabled(Section.PRIORITY);
    level = priority == null ? Level.NORMAL : Level.valueOf(priority.text("value"));
    boolean prioritised = priority != null || (links.priorityParameter() >= 0 && !onlyObserves);
    shedding = prioritised ? claims.switchboard() : null;

    GuardSettings retries = settings.enabled(Section.RETRY);
    retry = retries == null ? null : new Retries(retries, claims.budget(retries));

    timeoutNanos = settings.timeoutNanos();
    GuardSettings timeout = settings.enabled(Section.TIMEOUT);
    observedTimeoutNanos = timeout == null || timeoutNanos > 0 ? 0 : timeout.nanos("value");

    GuardSettings breaks = settings.enabled(Section.CIRCUIT_BREAKER);
    breaker = breaks == null ? null : claims.breaker(breaks, timeoutNanos);
    breakerFilter = breaks == null ? ExceptionFilter.DEFAULT : new ExceptionFilter(breaks);
    breakerObserves = breaks != null && breaks.flag("observeOnly");
    slowCallNanos = breaks == null ? 0 : breaks.nanos("slowCall");

    limits = new Limits(settings, links, level, prioritised, claims);
    GuardSettings slots = settings.enabled(Section.BULKHEAD);
    bulkhead = slots == null ? null : new Slots(slots, claims.bulkhead(slots), links, level);
    GuardSettings fallback = settings.enabled(Section.FALLBACK);
    recovery = fallback == null ? null : new Recovery(fallback);

    readsResult = !links.judges().isEmpty() || (recovery != null && recovery.lastGoodNanos > 0);
    async = links.returns() != Returns.VALUE;
    readsAccessors = links.hasAccessors() && !onlyObserves;
    boolean pooled = bulkhead != null && bulkhead.pooled;
    needsArguments =
        unusable != null
            || isLazy()
            || pooled
            || limits.needsArguments()
            || (links.priorityParameter() >= 0 && !onlyObserves)
            || (recovery != null && recovery.lastGoodNanos > 0)
            || (bulkhead != null
                && (bulkhead.isKeyed() || (bulkhead.maxWaitNanos > 0 && timeoutNanos > 0)));
    argumentsAreKeys =
        unusable == null
            && !readsAccessors
            && !isLazy()
            && !limits.costsVary()
            && links.priorityParameter() < 0;
    fitsPass =
        timeout == null && slowCallNanos == 0 && !readsResult && !pooled && !limits.hasShared;
    if (claims != null) {
      claims.commit();
    }
  }

  static Chain unusable(String message) {
    return new Chain(UNLINKED, message);
  }

  boolean isAsync() {
    return async;
  }

  boolean isLazy() {
    return async && links.returns() != Returns.STAGE;
  }

  /** Whether an admitted call needs no state of its own, and no switch is in its way. */
  boolean isStateless() {
    return fitsPass
        && (feature == null || feature.isOn())
        && (shedding == null || !shedding.isShedding());
  }

  /** Whether only a breaker, and a limit that never makes a call wait, can stand in its way. */
  boolean isPlain() {
    return fitsPass
        && !needsArguments
        && feature == null
        && shedding == null
        && retry == null
        && bulkhead == null
        && (limits.plain != null || limits.isEmpty());
  }

  /** For how long an open breaker is all that a call will meet; 0 if it is not. */
  long refusesAllFor(long now) {
    if (breaker == null || breakerObserves || !isStateless()) {
      return 0;
    }
    return breaker.state(now) == BreakerState.OPEN ? breaker.retryAfterNanos(now) : 0;
  }

  /** Kept, because a refusal should cost less than the call that it saves. */
  @SuppressWarnings("EnumOrdinal")
  String refusalMessage(Site site, Outcome refusal) {
    String message = refusalMessages[refusal.ordinal()];
    if (message == null) {
      message =
          site.target.name()
              + switch (refusal) {
                case LIMITED -> " is over its limit of " + limits.description;
                case OPEN -> " is not being called, because its circuit breaker is open";
                case FULL -> " has no free slot in its bulkhead";
                case OFF -> " is switched off";
                default -> " was shed to leave room for calls of higher priority";
              };
      refusalMessages[refusal.ordinal()] = message;
    }
    return message;
  }

  /** Whether a call that ends with this exception counts as ignored. */
  boolean ignores(Throwable thrown) {
    if (breaker != null) {
      return breakerFilter.ignores(thrown);
    }
    return (retry != null && retry.filter.ignores(thrown))
        || (recovery != null && recovery.filter.ignores(thrown));
  }
}
