package dev.fusebox.agent.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.guard.breaker.Breaker;
import dev.fusebox.agent.guard.breaker.BreakerSettings;
import dev.fusebox.agent.guard.bulkhead.Bulkhead;
import dev.fusebox.agent.guard.limiter.Limiter;
import dev.fusebox.agent.guard.limiter.LimiterSettings;
import dev.fusebox.agent.guard.limiter.SharedLimiter;
import dev.fusebox.agent.guard.retry.RetryBudget;
import dev.fusebox.agent.metrics.EventLog;
import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.agent.time.Clock;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The state of every guard, which outlives changes of settings and may be shared by name. A guard
 * is dropped when no site uses it. Sites are configured one at a time.
 */
public final class GuardStore {
  final LingeringSlots lingeringSlots = new LingeringSlots();
  private final Clock clock;
  private final EventLog events;
  private final Switchboard switchboard;
  private final Sharing sharing;
  private final Map<String, Held<?>> guards = new ConcurrentHashMap<>();
  private final Map<Site, Set<String>> claimed = new HashMap<>();

  /** Where limits that are shared between instances come from. */
  public interface Sharing {
    /** The limiter of this name in every instance, or null if this one must act alone. */
    @Nullable SharedLimiter limiter(String name, LimiterSettings settings);

    void release(SharedLimiter limiter);
  }

  /** A guard, and who uses it. */
  static final class Held<G> {
    final G guard;
    final Set<Site> users;
    private volatile boolean hasCriticalCaller;

    Held(G guard, Set<Site> users) {
      this.guard = guard;
      this.users = users;
    }

    void usedAt(Level level) {
      if (level == Level.CRITICAL && !hasCriticalCaller) {
        hasCriticalCaller = true;
      }
    }

    /** The per cent of the guard that must be free for a caller of this level. */
    int reserve(Level level) {
      if (level == Level.NORMAL) {
        return hasCriticalCaller ? 10 : 0;
      }
      usedAt(level);
      return level == Level.LOW ? 50 : 0;
    }
  }

  public GuardStore(Clock clock, EventLog events, Switchboard switchboard, Sharing sharing) {
    this.clock = clock;
    this.events = events;
    this.switchboard = switchboard;
    this.sharing = sharing;
  }

  Claims claims(Site site, String stateKey) {
    return new Claims(site, stateKey);
  }

  /** Forgets keys that have refilled. */
  public void sweep(long now) {
    for (Held<?> held : guards.values()) {
      if (held.guard instanceof Limiter limiter) {
        limiter.sweep(now);
      } else if (held.guard instanceof SharedLimiter limiter) {
        limiter.sweep(now);
      }
    }
  }

  /** Returns every guard to its starting state. A bulkhead's slots belong to running work. */
  public void reset(long now) {
    lingeringSlots.releaseAll();
    for (Held<?> held : guards.values()) {
      if (held.guard instanceof Limiter limiter) {
        limiter.reset(now);
      } else if (held.guard instanceof SharedLimiter limiter) {
        limiter.reset(now);
      } else if (held.guard instanceof Breaker breaker) {
        breaker.reset(now);
      } else if (held.guard instanceof RetryBudget budget) {
        budget.reset(now);
      }
    }
  }

  /** The guards that one new chain asks for. Each is made, or else updated to its settings. */
  final class Claims {
    private final Site site;
    private final String stateKey;
    private final long now = clock.nanoTime();
    private final Set<String> keys = new HashSet<>();
    private @Nullable String feature;

    private Claims(Site site, String stateKey) {
      this.site = site;
      this.stateKey = stateKey;
    }

    Switchboard switchboard() {
      return switchboard;
    }

    Switchboard.Feature feature(String name) {
      feature = name;
      return switchboard.feature(name);
    }

    Held<Limiter> limiter(GuardSettings settings) {
      Held<Limiter> held = find(key(settings));
      if (held == null) {
        return add(key(settings), Limiter.of(settings.limiter(), now), newUsers());
      }
      held.guard.update(settings.limiter(), now);
      return held;
    }

    /** Null unless the limit is shared and there is a Redis. */
    @Nullable Held<SharedLimiter> sharedLimiter(GuardSettings settings) {
      if (!settings.flag("shared")) {
        return null;
      }
      String key = "shared " + key(settings);
      Held<SharedLimiter> held = find(key);
      if (held != null) {
        held.guard.update(settings.limiter(), now);
        return held;
      }
      String name = settings.text("name");
      SharedLimiter limiter =
          sharing.limiter(
              name.isEmpty() ? site.target.signature() + "/" + settings.id() : name,
              settings.limiter());
      return limiter == null ? null : add(key, limiter, newUsers());
    }

    Breaker breaker(GuardSettings settings, long timeoutNanos) {
      BreakerSettings wanted = settings.breaker(timeoutNanos);
      Held<Breaker> held = find(key(settings));
      if (held == null) {
        Set<Site> users = newUsers();
        return add(
                key(settings),
                new Breaker(wanted, new Announcer(users), clock::wasPausedAt, now),
                users)
            .guard;
      }
      held.guard.update(wanted, now);
      return held.guard;
    }

    Held<Bulkhead> bulkhead(GuardSettings settings) {
      Held<Bulkhead> held = find(key(settings));
      if (held == null) {
        return add(key(settings), new Bulkhead(settings.bulkhead()), newUsers());
      }
      held.guard.update(settings.bulkhead());
      return held;
    }

    RetryBudget budget(GuardSettings settings) {
      int percent = (int) settings.whole("budget");
      Held<RetryBudget> held = find(key(settings));
      if (held == null) {
        return add(key(settings), new RetryBudget(percent, now), newUsers()).guard;
      }
      held.guard.update(percent);
      return held.guard;
    }

    /** Lets go of what the site held before and has not asked for again. */
    void commit() {
      switchboard.use(site, feature);
      Set<String> before = keys.isEmpty() ? claimed.remove(site) : claimed.put(site, keys);
      for (String key : before == null ? Set.<String>of() : before) {
        Held<?> held = keys.contains(key) ? null : guards.get(key);
        if (held != null && held.users.remove(site) && held.users.isEmpty()) {
          guards.remove(key);
          if (held.guard instanceof SharedLimiter limiter) {
            sharing.release(limiter);
          }
        }
      }
    }

    private String key(GuardSettings settings) {
      String name = settings.sharedName();
      return name != null ? name : settings.id() + " " + stateKey;
    }

    private Set<Site> newUsers() {
      return ConcurrentHashMap.newKeySet();
    }

    @SuppressWarnings("unchecked") // A key begins with the kind of its guard.
    private <G> @Nullable Held<G> find(String key) {
      Held<G> held = (Held<G>) guards.get(key);
      if (held != null) {
        held.users.add(site);
        keys.add(key);
      }
      return held;
    }

    private <G> Held<G> add(String key, G guard, Set<Site> users) {
      Held<G> held = new Held<>(guard, users);
      users.add(site);
      keys.add(key);
      guards.put(key, held);
      return held;
    }
  }

  /** Logs a breaker's transitions under each method that uses it. */
  private final class Announcer implements Breaker.Listener {
    private final Set<Site> users;

    Announcer(Set<Site> users) {
      this.users = users;
    }

    @Override
    public void changed(BreakerState from, BreakerState to, String reason) {
      Event.Type type =
          switch (to) {
            case OPEN -> Event.Type.BREAKER_OPENED;
            case HALF_OPEN -> Event.Type.BREAKER_HALF_OPENED;
            case CLOSED -> Event.Type.BREAKER_CLOSED;
          };
      List<String> told = new ArrayList<>();
      for (Site site : users) {
        if (!told.contains(site.target.name())) {
          told.add(site.target.name());
          events.add(site.target.name(), type, reason);
        }
      }
    }
  }
}
