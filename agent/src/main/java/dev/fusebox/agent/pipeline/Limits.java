package dev.fusebox.agent.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.guard.limiter.Limiter;
import dev.fusebox.agent.guard.limiter.SharedLimiter;
import dev.fusebox.agent.metrics.Meter;
import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.settings.Section;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rate limits of one method. Its local limits give their permits all or nothing.
 *
 * <p>Answers are those of {@link Limiter#acquire}, with one more: {@link #SHED}.
 */
final class Limits {
  /** The answer when the permits that are left are kept for callers of higher priority. */
  private static final long SHED = Long.MIN_VALUE + 1;

  private final Limit<Limiter>[] local;

  /** The limiter, where there is just one, and each call gets one permit at once or none. */
  final @Nullable Limiter plain;

  /** Those in Redis: per-key ones first, so that one key cannot use up an overall limit. */
  final List<Limit<SharedLimiter>> shared = new ArrayList<>();

  final boolean hasShared;
  private final boolean costsVary;
  final String description;

  /** One limiter as one method uses it. */
  static final class Limit<L> {
    final L limiter;
    final GuardStore.Held<L> held;
    private final String id;
    private final LimiterStats idle;
    private final int key;
    private final long cost;
    private final boolean observes;
    private final boolean isPlain;

    Limit(GuardStore.Held<L> held, GuardSettings settings, Links links, Level level) {
      this.limiter = held.guard;
      this.held = held;
      this.id = settings.id();
      this.idle =
          new LimiterStats(
              settings.text("value"),
              settings.text("algorithm"),
              settings.flag("shared"),
              settings.isKeyed() ? settings.text("per") : null,
              0,
              0);
      this.key = links.keyIndex(settings.text("per"));
      this.cost = settings.whole("cost");
      this.observes = settings.flag("observeOnly");
      this.isPlain =
          key < 0
              && cost == 1
              && !observes
              && settings.sharedName() == null
              && settings.limiter().maxWaitNanos() == 0;
      held.usedAt(level);
    }

    @Nullable Object key(@Nullable Object @Nullable [] keys) {
      return key < 0 || keys == null ? null : keys[key];
    }

    /** The call's own cost if it has one, which is when that is not negative. */
    long cost(long ofCall) {
      return ofCall < 0 ? cost : ofCall;
    }

    /** What the limiter's answer means for the call. */
    long interpret(long answer, int reserve, Meter meter) {
      if (observes) {
        if (answer < 0) {
          meter.wouldRefuse(reserve > 0 ? Outcome.SHED : Outcome.LIMITED);
        }
        return 0;
      }
      return answer < 0 && reserve > 0 ? SHED : answer;
    }

    private LimiterStats stats(long keys, long overflowed) {
      return new LimiterStats(
          idle.rate(), idle.algorithm(), idle.shared(), idle.per(), keys, overflowed);
    }
  }

  @SuppressWarnings({"unchecked", "rawtypes", "NullAway"}) // Claims are there whenever limits are.
  Limits(
      MethodSettings settings,
      Links links,
      Level level,
      boolean prioritised,
      GuardStore.@Nullable Claims claims) {
    List<Limit<Limiter>> locals = new ArrayList<>();
    StringJoiner rates = new StringJoiner(" or ");
    for (GuardSettings guard : settings.enabled()) {
      if (guard.section() != Section.RATE_LIMITED) {
        continue;
      }
      rates.add(guard.text("value") + (guard.isKeyed() ? " per " + guard.text("per") : ""));
      GuardStore.Held<SharedLimiter> inRedis = claims.sharedLimiter(guard);
      if (inRedis != null) {
        shared.add(guard.isKeyed() ? 0 : shared.size(), new Limit<>(inRedis, guard, links, level));
      } else {
        // Per-key first, so that a flood from one key never touches the overall limit. Observing
        // limits go last, where nothing can make them give back what they did not take.
        Limit<Limiter> limit = new Limit<>(claims.limiter(guard), guard, links, level);
        int enforced = 0;
        while (enforced < locals.size() && !locals.get(enforced).observes) {
          enforced++;
        }
        locals.add(limit.observes ? locals.size() : guard.isKeyed() ? 0 : enforced, limit);
      }
    }
    local = locals.toArray(new Limit[0]);
    plain =
        local.length == 1 && local[0].isPlain && links.costParameter() < 0 && !prioritised
            ? local[0].limiter
            : null;
    hasShared = !shared.isEmpty();
    costsVary = links.costParameter() >= 0 && rates.length() > 0;
    description = rates.toString();
  }

  /** The outcome of a call that got this negative answer. */
  static Outcome refusal(long answer) {
    return answer == SHED ? Outcome.SHED : Outcome.LIMITED;
  }

  /** When a call that got this negative answer may try again; 0 if nobody can tell. */
  static long retryAfterNanos(long answer) {
    return answer == SHED ? 0 : ~answer;
  }

  boolean needsArguments() {
    boolean needs = costsVary || hasShared;
    for (Limit<Limiter> limit : local) {
      needs |= limit.key >= 0;
    }
    return needs;
  }

  boolean isEmpty() {
    return local.length == 0 && !hasShared;
  }

  boolean costsVary() {
    return costsVary;
  }

  /** Takes the permits of every local limit, or of none. A negative cost means each limit's own. */
  long acquire(@Nullable Object @Nullable [] keys, long cost, Level level, Meter meter, long now) {
    long wait = 0;
    for (int i = 0; i < local.length; i++) {
      long answer = take(local[i], keys, cost, level, meter, now);
      if (answer < 0) {
        release(i, keys, cost, now, now);
        return answer;
      }
      wait = Math.max(wait, answer);
    }
    return wait;
  }

  private static long take(
      Limit<Limiter> limit,
      @Nullable Object @Nullable [] keys,
      long cost,
      Level level,
      Meter meter,
      long now) {
    int reserve = limit.held.reserve(level);
    long answer = limit.limiter.acquire(limit.key(keys), limit.cost(cost), reserve, now);
    return answer == 0 ? 0 : limit.interpret(answer, reserve, meter);
  }

  /** Gives back what {@link #acquire} took. */
  void release(@Nullable Object @Nullable [] keys, long cost, long acquiredAt, long now) {
    release(local.length, keys, cost, acquiredAt, now);
  }

  private void release(
      int taken, @Nullable Object @Nullable [] keys, long cost, long acquiredAt, long now) {
    for (int i = 0; i < taken && !local[i].observes; i++) {
      local[i].limiter.release(local[i].key(keys), local[i].cost(cost), acquiredAt, now);
    }
  }

  /** In the order of the settings. */
  List<LimiterStats> stats() {
    if (isEmpty()) {
      return List.of();
    }
    Map<String, LimiterStats> byId = new TreeMap<>();
    for (Limit<Limiter> limit : local) {
      byId.put(limit.id, limit.stats(limit.limiter.keys(), limit.limiter.overflowed()));
    }
    for (Limit<SharedLimiter> limit : shared) {
      byId.put(limit.id, limit.stats(limit.limiter.keys(), limit.limiter.overflowed()));
    }
    return List.copyOf(byId.values());
  }
}
