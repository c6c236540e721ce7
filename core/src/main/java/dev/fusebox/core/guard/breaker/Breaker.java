package dev.fusebox.core.guard.breaker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.core.guard.breaker.Phase.HalfOpen;
import dev.fusebox.core.guard.breaker.Phase.Open;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A circuit breaker: one {@link Phase}, swapped by CAS. It has no timer. What time alone brings
 * about is noticed by the next call, so an open breaker stays open until a call comes to probe.
 */
public final class Breaker {
  /** Hears of each change of state once, on the thread that made it, with no lock held. */
  public interface Listener {
    void changed(BreakerState from, BreakerState to, String reason);
  }

  private static final AtomicReferenceFieldUpdater<Breaker, Phase> PHASE =
      AtomicReferenceFieldUpdater.newUpdater(Breaker.class, Phase.class, "phase");

  private static final long LEAST_PATIENCE_NANOS = 1_000_000_000L;

  private final Listener listener;
  private final LongPredicate wasPausedAt;
  private volatile BreakerSettings settings;
  private volatile Phase phase;

  public Breaker(BreakerSettings settings, Listener listener, long now) {
    this(settings, listener, time -> false, now);
  }

  /** A breaker that does not blame a probe whose time ran out while the JVM stood still. */
  public Breaker(BreakerSettings settings, Listener listener, LongPredicate wasPausedAt, long now) {
    this.wasPausedAt = wasPausedAt;
    this.settings = settings;
    this.listener = listener;
    this.phase = new Closed(this, Window.of(settings, now), false);
  }

  /**
   * Returns a permit for one call, or null if the call is refused. All calls share one permit while
   * it is closed.
   *
   * @param timeoutNanos the call's own time limit, which it is always given as a probe; 0 if none
   */
  public @Nullable BreakerPermit tryAcquire(long timeoutNanos, long now) {
    return phase instanceof Closed closed ? closed : tryProbe(timeoutNanos, now);
  }

  private @Nullable BreakerPermit tryProbe(long timeoutNanos, long now) {
    while (true) {
      Phase current = phase(now);
      HalfOpen trial;
      if (refuses(current, now)) {
        return null;
      } else if (current instanceof Open open) {
        trial = new HalfOpen(open, List.of(), 0);
      } else if (current instanceof HalfOpen halfOpen) {
        trial = halfOpen;
      } else {
        return (Closed) current;
      }
      Probe probe = new Probe(this, now, patienceNanos(timeoutNanos, trial.after().expiries()));
      List<Probe> running = new ArrayList<>(trial.running());
      running.add(probe);
      HalfOpen next = new HalfOpen(trial.after(), running, trial.succeeded());
      if (move(current, next, "the wait is over, so calls may probe")) {
        return probe;
      }
    }
  }

  /** Whether {@link #tryAcquire} would refuse a call now. It starts no probe. */
  boolean wouldRefuse(long now) {
    return refuses(phase(now), now);
  }

  private boolean refuses(Phase current, long now) {
    if (current instanceof Open open) {
      return open.forced() || now - open.since() < settings.openNanos(open.reopenings());
    }
    return current instanceof HalfOpen trial
        && trial.succeeded() + trial.running().size() >= settings.probes()
        && !trial.running().isEmpty();
  }

  /** The phase, once a probe that has had its time has reopened the breaker. */
  private Phase phase(long now) {
    while (true) {
      Phase current = phase;
      if (!(current instanceof HalfOpen trial) || trial.running().isEmpty()) {
        return current;
      }
      Probe expired = null;
      for (Probe probe : trial.running()) {
        if (probe.timeLeft(now) <= (expired == null ? 0 : expired.timeLeft(now))) {
          expired = probe;
        }
      }
      if (expired == null) {
        return current;
      }
      long expiredAt = now + expired.timeLeft(now);
      if (wasPausedAt.test(expiredAt)) {
        probeReleased(expired);
        continue;
      }
      move(current, trial.after().again(expiredAt, true), "a probe did not answer in time");
    }
  }

  /** How long a probe may take. It doubles with each probe in a row that has taken longer. */
  private long patienceNanos(long timeoutNanos, int expiries) {
    BreakerSettings current = settings;
    long first =
        Math.max(
            Math.max(LEAST_PATIENCE_NANOS, timeoutNanos),
            Math.max(current.openNanos(), current.slowCallNanos()));
    return expiries < Long.numberOfLeadingZeros(first) - 1 ? first << expiries : Long.MAX_VALUE / 2;
  }

  void probeSucceeded(Probe probe, long now) {
    while (phase(now) instanceof HalfOpen trial && trial.running().contains(probe)) {
      int succeeded = trial.succeeded() + 1;
      Phase next = succeeded >= settings.probes() ? closed(false, now) : without(trial, probe, 1);
      String reason = succeeded == 1 ? "the probe succeeded" : succeeded + " probes succeeded";
      if (move(trial, next, reason)) {
        return;
      }
    }
  }

  void probeFailed(Probe probe, String reason, long now) {
    while (phase(now) instanceof HalfOpen trial && trial.running().contains(probe)) {
      move(trial, trial.after().again(now, false), reason);
    }
  }

  void probeReleased(Probe probe) {
    while (phase instanceof HalfOpen trial && trial.running().contains(probe)) {
      PHASE.compareAndSet(this, trial, without(trial, probe, 0));
    }
  }

  private static HalfOpen without(HalfOpen trial, Probe probe, int successes) {
    List<Probe> running = new ArrayList<>(trial.running());
    running.remove(probe);
    return new HalfOpen(trial.after(), running, trial.succeeded() + successes);
  }

  private Closed closed(boolean forced, long now) {
    return new Closed(this, Window.of(settings, now), forced);
  }

  /** Changes the phase, unless another thread has. */
  boolean move(Phase from, Phase to, String reason) {
    if (!PHASE.compareAndSet(this, from, to)) {
      return false;
    }
    if (stateOf(from) != stateOf(to)) {
      listener.changed(stateOf(from), stateOf(to), reason);
    }
    return true;
  }

  private static BreakerState stateOf(Phase phase) {
    if (phase instanceof Closed) {
      return BreakerState.CLOSED;
    }
    return phase instanceof Open ? BreakerState.OPEN : BreakerState.HALF_OPEN;
  }

  /** Holds the breaker open or closed, whatever the calls do, until {@link #reset}. */
  public void force(BreakerState state, long now) {
    if (state == BreakerState.HALF_OPEN) {
      throw new IllegalArgumentException("a breaker can be held open or closed, not half-open");
    }
    if (state == BreakerState.OPEN) {
      replace(new Open(now, tally(now), 0, 0, true), "it is held open");
    } else {
      replace(closed(true, now), "it is held closed");
    }
  }

  /** Closes the breaker, with an empty window, and lets it judge again. */
  public void reset(long now) {
    replace(closed(false, now), "it was reset");
  }

  private void replace(Phase next, String reason) {
    Phase current;
    do {
      current = phase;
    } while (!move(current, next, reason));
  }

  /** Changes the settings, and keeps the state. A window of another size starts empty. */
  public synchronized void update(BreakerSettings changed, long now) {
    BreakerSettings old = settings;
    if (changed.equals(old)) {
      return;
    }
    settings = changed;
    if (phase instanceof Closed closed) {
      if (changed.windowCalls() == old.windowCalls()
          && changed.windowNanos() == old.windowNanos()) {
        closed.judge(now);
      } else {
        PHASE.compareAndSet(this, closed, closed(closed.forced, now));
      }
    }
  }

  public BreakerSettings settings() {
    return settings;
  }

  public BreakerState state(long now) {
    return stateOf(phase(now));
  }

  /** The state as the last call left it. Unlike {@link #state}, it never tells the listener. */
  BreakerState lastState() {
    return stateOf(phase);
  }

  /** The breaker at this moment, as one of so many keys' if those are given. */
  BreakerStats stats(BreakerStats.@Nullable Keys keys, long now) {
    Phase current = phase(now);
    BreakerSettings rules = settings;
    WindowCounts tally = current.tally(now);
    Open open =
        current instanceof HalfOpen trial
            ? trial.after()
            : current instanceof Open same ? same : null;
    boolean timed = open != null && !open.forced();
    boolean grows = rules.maxOpenNanos() > rules.openNanos();
    return new BreakerStats(
        stateOf(current),
        forced(),
        tally.calls(),
        rules.minCalls(),
        tally.failureRate(),
        tally.slowRate(),
        timed && current instanceof Open ? NANOSECONDS.toMillis(retryAfterNanos(now)) : 0,
        open != null && timed && grows
            ? NANOSECONDS.toMillis(rules.openNanos(open.reopenings() + 1))
            : 0,
        keys);
  }

  /** Whether {@link #force} holds the breaker in its state. */
  public boolean forced() {
    Phase current = phase;
    return current instanceof Closed closed
        ? closed.forced
        : current instanceof Open open && open.forced();
  }

  /** The calls in the window; unless the breaker is closed, those that opened it. */
  public WindowCounts tally(long now) {
    return phase.tally(now);
  }

  /**
   * When to try again: the rest of the open time. If that is unknown, because the breaker is held
   * open or its probes are running, it is the whole open time or at most a second, respectively.
   */
  public long retryAfterNanos(long now) {
    Phase current = phase(now);
    long openNanos = settings.openNanos();
    if (current instanceof Open open) {
      return open.forced()
          ? openNanos
          : Math.max(0, settings.openNanos(open.reopenings()) - Math.max(0, now - open.since()));
    }
    return current instanceof Closed ? 0 : Math.min(openNanos, 1_000_000_000L);
  }
}
