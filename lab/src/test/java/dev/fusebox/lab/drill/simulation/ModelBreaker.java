package dev.fusebox.lab.drill.simulation;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Event;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** A plain model of a breaker with a count window. */
final class ModelBreaker {
  private final Service service;
  private final Consumer<Event.Type> log;
  private final Deque<Boolean> window = new ArrayDeque<>();
  private BreakerState state = BreakerState.CLOSED;
  private double openedAt;
  private int generation;
  private int reopenings;
  private int probesOut;
  private int probesGood;

  ModelBreaker(Service service, Consumer<Event.Type> log) {
    this.log = log;
    this.service = service;
  }

  /** The generation that admits the call, or -1. */
  int admit() {
    if (state == BreakerState.OPEN
        && service.world.seconds() >= openedAt + openSeconds(reopenings)) {
      enter(BreakerState.HALF_OPEN, Event.Type.BREAKER_HALF_OPENED);
    }
    int probes = number("probes") + (service.has(Flaw.TOO_MANY_PROBES) ? 1 : 0);
    return state == BreakerState.CLOSED || (state == BreakerState.HALF_OPEN && probesOut++ < probes)
        ? generation
        : -1;
  }

  void ended(int admittedIn, boolean bad) {
    if (admittedIn != generation) {
      return;
    }
    if (state == BreakerState.HALF_OPEN) {
      if (bad && !service.has(Flaw.PROBES_COUNT_AS_SUCCESSES)) {
        enter(BreakerState.OPEN, Event.Type.BREAKER_OPENED);
      } else if (++probesGood >= number("probes")) {
        enter(BreakerState.CLOSED, Event.Type.BREAKER_CLOSED);
      }
      return;
    }
    window.add(bad);
    if (window.size() > number("window")) {
      window.remove();
    }
    if ((window.size() >= number("minCalls") && failureRate() >= number("failureRate"))
        || (bad && service.has(Flaw.OPENS_AT_FIRST_FAILURE))) {
      enter(BreakerState.OPEN, Event.Type.BREAKER_OPENED);
    }
  }

  BreakerStats view() {
    String per = service.setting("circuitBreaker.per");
    boolean grows =
        state != BreakerState.CLOSED && service.setting("circuitBreaker.maxOpenFor") != null;
    return new BreakerStats(
        state,
        false,
        window.size(),
        number("minCalls"),
        failureRate(),
        0,
        0,
        grows ? (long) (1000 * openSeconds(reopenings + 1)) : 0,
        per == null ? null : new BreakerStats.Keys(per, number("maxKeys"), 0, 0));
  }

  private double openSeconds(int failedProbes) {
    double first = service.seconds("circuitBreaker.openFor");
    return service.setting("circuitBreaker.maxOpenFor") == null
        ? first
        : Math.min(service.seconds("circuitBreaker.maxOpenFor"), first * Math.pow(2, failedProbes));
  }

  private double failureRate() {
    return 100.0 * window.stream().filter(bad -> bad).count() / Math.max(1, window.size());
  }

  private void enter(BreakerState next, Event.Type type) {
    reopenings =
        next == BreakerState.CLOSED ? 0 : reopenings + (state == BreakerState.HALF_OPEN ? 1 : 0);
    state = next;
    generation++;
    openedAt = service.world.seconds();
    probesOut = 0;
    probesGood = 0;
    window.clear();
    log.accept(type);
  }

  private int number(String attribute) {
    return Integer.parseInt(service.setting("circuitBreaker." + attribute));
  }
}
