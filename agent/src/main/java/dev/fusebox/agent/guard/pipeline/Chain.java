package dev.fusebox.agent.guard.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.guard.breaker.Breaker;
import dev.fusebox.agent.guard.bulkhead.Bulkhead;
import dev.fusebox.agent.guard.pipeline.Links.Returns;
import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.settings.Section;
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

  final @Nullable Compartment bulkhead;
  final @Nullable Recovery recovery;

  /** Whether a call cannot be admitted without its {@link Invocation}. */
  final boolean needsArguments;

  /** Whether a success cannot be judged without the value. */
  final boolean readsResult;

  private final boolean holdsNothing;
  private final @Nullable String[] refusalMessages = new String[Outcome.values().length];

  /** A bulkhead as one method uses it. */
  record Compartment(
      GuardStore.Held<Bulkhead> held,
      int key,
      long maxWaitNanos,
      boolean pooled,
      boolean observes) {}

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

    limits = new Limits(settings, links, level, claims);
    GuardSettings slots = settings.enabled(Section.BULKHEAD);
    bulkhead = slots == null ? null : compartment(slots, claims);
    GuardSettings fallback = settings.enabled(Section.FALLBACK);
    recovery = fallback == null ? null : new Recovery(fallback);

    readsResult = !links.judges().isEmpty() || (recovery != null && recovery.lastGoodNanos > 0);
    needsArguments =
        unusable != null
            || isAsync()
            || limits.needsArguments()
            || (links.priorityParameter() >= 0 && !onlyObserves)
            || (recovery != null && recovery.lastGoodNanos > 0)
            || (bulkhead != null
                && (bulkhead.key >= 0 || bulkhead.pooled || bulkhead.maxWaitNanos > 0));
    holdsNothing = timeout == null && slowCallNanos == 0 && bulkhead == null && !readsResult;
    if (claims != null) {
      claims.commit();
    }
  }

  static Chain unusable(String message) {
    return new Chain(UNLINKED, message);
  }

  private Compartment compartment(GuardSettings slots, GuardStore.Claims claims) {
    GuardStore.Held<Bulkhead> held = claims.bulkhead(slots);
    held.usedAt(level);
    long maxWait = slots.nanos("maxWait");
    return new Compartment(
        held,
        links.keyIndex(slots.text("per")),
        maxWait == 0 && slots.whole("queue") > 0 ? Call.FOREVER : maxWait,
        slots.usesThreadPool() && !slots.flag("observeOnly"),
        slots.flag("observeOnly"));
  }

  /** For a call that began before this chain had guards. */
  Chain withoutGuards() {
    return onlyObserves ? this : new Chain(links, null);
  }

  boolean isAsync() {
    return links.returns() != Returns.VALUE;
  }

  /** Whether an admitted call needs no state of its own, and no switch is in its way. */
  boolean isStateless() {
    return holdsNothing
        && (feature == null || feature.isOn())
        && (shedding == null || !shedding.isShedding());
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
