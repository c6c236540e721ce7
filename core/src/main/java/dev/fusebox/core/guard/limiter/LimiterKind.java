package dev.fusebox.core.guard.limiter;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.ValueType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Declares {@code @RateLimited}. */
public final class LimiterKind extends GuardKind {
  private static final ValueType<Long> PERMITS = ValueType.whole(1, Long.MAX_VALUE);

  static final Attribute<Rate> RATE =
      Attribute.common("value", new RateType(), null, "The rate, such as 100/s, 600/m or 5/10s.");
  static final Attribute<Algorithm> ALGORITHM =
      Attribute.common(
          "algorithm",
          ValueType.choice(Algorithm.class),
          "TOKEN_BUCKET",
          "How permits are counted.");
  private static final Attribute<Long> BURST =
      Attribute.common("burst", PERMITS, null, "The permits that a token bucket can save up.");
  private static final Attribute<Long> MAX_WAIT =
      Attribute.common("maxWait", ValueType.WAIT, null, "How long a call may wait for a permit.");
  private static final Attribute<Long> WARM_UP =
      Attribute.common(
          "warmUp",
          ValueType.OPTIONAL_DURATION,
          "",
          "After idling, the rate climbs from a third of itself over this time.");
  private static final Attribute<Long> MAX_KEYS =
      Attribute.common(
          "maxKeys", ValueType.POSITIVE, "100000", "How many keys have a bucket of their own.");
  static final Attribute<Long> COST =
      Attribute.own("cost", PERMITS, "1", "The permits that a call takes.");
  static final Attribute<Boolean> SHARED =
      Attribute.common("shared", ValueType.FLAG, "false", "One limit for all instances, in Redis.");

  public static final LimiterKind KIND = new LimiterKind();

  private static final class RateType extends ValueType<Rate> {
    @Override
    protected String normalise(String text) {
      return Rate.parse(text).toString();
    }

    @Override
    public Rate read(String tidy) {
      return Rate.parse(tidy);
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of("type", "string", "pattern", "/");
    }
  }

  private LimiterKind() {
    super(
        "RateLimited",
        RATE,
        ALGORITHM,
        BURST,
        MAX_WAIT,
        WARM_UP,
        Attribute.PER,
        MAX_KEYS,
        COST,
        SHARED,
        Attribute.NAME,
        Attribute.OBSERVE_ONLY);
  }

  @Override
  public String title() {
    return "Rate limit";
  }

  @Override
  public boolean isRepeatable() {
    return true;
  }

  @Override
  public @Nullable String derive(Attribute<?> attribute, Attributes guard) {
    if (attribute == BURST) {
      return Long.toString(LimiterSettings.defaultBurst(guard.get(RATE), guard.get(ALGORITHM)));
    } else if (attribute == MAX_WAIT) {
      long nanos = LimiterSettings.defaultMaxWaitNanos(guard.get(RATE), guard.get(ALGORITHM));
      return Durations.format(Duration.ofNanos(nanos));
    }
    return null;
  }

  @Override
  public void check(Attributes guard) {
    LimiterSettings limit = settings(guard);
    require(
        limit.warmUpNanos() == 0 || !guard.get(SHARED),
        "warmUp: a shared limit cannot warm up, since each instance is cold or warm by itself; put"
            + " it on a second limit that is not shared");
    require(
        guard.get(COST) <= limit.burst() + limit.rate().perSecond() * limit.maxWaitNanos() / 1e9,
        "cost: it is more than the limit ever grants at once, so every call would be refused;"
            + " lower it, or raise the rate or the burst");
  }

  private static LimiterSettings settings(Attributes guard) {
    return new LimiterSettings(
        guard.get(RATE),
        guard.get(ALGORITHM),
        guard.get(BURST),
        guard.get(MAX_WAIT),
        guard.isKeyed(),
        guard.get(MAX_KEYS).intValue(),
        guard.get(WARM_UP));
  }

  /** A method's limits are one guard, since they give their permits all or nothing. */
  @Override
  public void installAll(List<Attributes> guards, ChainBuilder chain) {
    List<Limit<Limiter>> local = new ArrayList<>();
    List<Limit<SharedLimiter>> shared = new ArrayList<>();
    StringJoiner rates = new StringJoiner(" or ", " is over its limit of ", "");
    for (Attributes guard : guards) {
      rates.add(guard.text(RATE) + (guard.isKeyed() ? " per " + guard.get(Attribute.PER) : ""));
      SharedLimiter inRedis = guard.get(SHARED) ? sharedLimiter(guard, chain) : null;
      if (inRedis != null) {
        shared.add(new Limit<>(inRedis, guard, chain));
      } else {
        local.add(new Limit<>(localLimiter(guard, chain), guard, chain));
      }
    }
    if (!guards.isEmpty()) {
      Collections.sort(local);
      Collections.sort(shared);
      chain.add(new LimiterGuard(local, shared, chain.target().name() + rates));
    }
  }

  private static Limiter localLimiter(Attributes guard, ChainBuilder chain) {
    Limiter limiter = chain.state(chain.keyOf(guard), Limiter.class);
    if (limiter == null) {
      return chain.keep(chain.keyOf(guard), Limiter.of(settings(guard), chain.now()));
    }
    limiter.update(settings(guard), chain.now());
    return limiter;
  }

  /** Null if the agent has no Redis. A name in Redis is the same for every application. */
  private static @Nullable SharedLimiter sharedLimiter(Attributes guard, ChainBuilder chain) {
    String name = guard.get(Attribute.NAME);
    String nameInRedis = name.isEmpty() ? chain.ownerInFleet(guard) + "/" + guard.id() : name;
    String key = "shared " + nameInRedis;
    SharedLimiter limiter = chain.state(key, SharedLimiter.class);
    if (limiter != null) {
      limiter.update(settings(guard), chain.now());
      return limiter;
    }
    limiter = chain.service(SharedLimiter.Source.class).limiter(nameInRedis, settings(guard));
    return limiter == null ? null : chain.keep(key, limiter);
  }
}
