package dev.fusebox.lab.drill.simulation;

import dev.fusebox.control.Event;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.Status;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Rate;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * A model of an application with one guarded method, which calls one dependency. Beside them is a
 * method with a limit, which only counts its calls.
 */
public final class Service {
  public static final String METHOD = "com.acme.Points#balance";
  public static final String DEPENDENCY = "http:points:80/balance";
  public static final String ROUTE = "route:GET /points/{id}";
  static final String NEIGHBOUR = "com.acme.Exports#start";
  static final String NEIGHBOURS_LIMIT = "2/s";

  private static final Map<String, String> DEFAULTS =
      World.pairs(
          "circuitBreaker.failureRate=50",
          "circuitBreaker.window=100",
          "circuitBreaker.minCalls=10",
          "circuitBreaker.openFor=10s",
          "circuitBreaker.probes=3",
          "circuitBreaker.slowRate=50",
          "rateLimited.algorithm=TOKEN_BUCKET",
          "rateLimited.cost=1");

  public final SimulatedAgent agent = new SimulatedAgent(this);
  final World world;
  final Map<String, String> settings = new TreeMap<>();
  final Callers everybody = new Callers(this);

  private final Set<Flaw> flaws = EnumSet.noneOf(Flaw.class);
  private boolean passesNeighbour;
  private double spacing;
  private double freeAt;
  private Bucket bucket = new Bucket();
  private long requests;
  private boolean hasFailed;
  private boolean hasTimedOut;

  private static final class Bucket {
    double permits = Double.MAX_VALUE;
    double refilledAt;
  }

  Service(World world, String... declared) {
    this.world = world;
    for (String key : World.pairs(declared).keySet()) {
      String section = key.substring(0, key.indexOf('.') + 1);
      settings.put(section + "enabled", "true");
      DEFAULTS.forEach(
          (name, value) ->
              settings.computeIfAbsent(name, n -> n.startsWith(section) ? value : null));
    }
    settings.putAll(World.pairs(declared));
    if (settings.containsKey("rateLimited.value")) {
      settings.putIfAbsent(
          "rateLimited.burst", "" + Rate.parse(setting("rateLimited.value")).defaultBurst());
    }
  }

  public Service with(Flaw flaw) {
    flaws.add(flaw);
    return this;
  }

  /** Its dependency takes only so many calls a second, and queues the rest. */
  public Service carrying(double perSecond) {
    spacing = 1 / perSecond;
    return this;
  }

  /** Each request calls the neighbour too. */
  public Service passingNeighbour() {
    passesNeighbour = true;
    return this;
  }

  /** Other people call the neighbour. */
  public Service withBusyNeighbour(double perSecond) {
    everybody.neighbour.record(Outcome.OK, 0.001);
    world.after(1 / perSecond, () -> withBusyNeighbour(perSecond));
    return this;
  }

  /** Both take their permits from one bucket, as if through Redis. */
  public Service sharingWith(Service other) {
    bucket = other.bucket;
    agent.redis =
        other.agent.redis = new Status.Redis(Status.Redis.Mode.SHARED, "redis://cache", 2, null);
    return this;
  }

  /** Redis goes away, and the shared limit admits 100 a second more meanwhile. */
  public void loseRedisFor(double seconds) {
    Status.Redis before = agent.redis;
    agent.redis = new Status.Redis(Status.Redis.Mode.LOCAL_SHARE, before.address(), 2, "no answer");
    everybody.log(Event.Type.REDIS);
    bucket.permits += 100 * seconds;
    world.after(
        seconds,
        () -> {
          agent.redis = before;
          everybody.log(Event.Type.REDIS);
        });
  }

  boolean has(Flaw flaw) {
    return flaws.contains(flaw);
  }

  String setting(String key) {
    return agent.live(key).orElse(settings.get(key));
  }

  double seconds(String key) {
    return Durations.parse(setting(key)).toNanos() / 1e9;
  }

  boolean enforces(String guard) {
    return "true".equals(setting(guard + ".enabled"))
        && !"true".equals(setting(guard + ".observeOnly"));
  }

  /**
   * Answers with a status and the value of the outcome header. Only a drill's requests have
   * headers.
   */
  void serve(Map<String, String> headers, BiConsumer<Integer, String> reply) {
    requests++;
    boolean own = !headers.isEmpty();
    Callers tester = agent.testerOf(headers);
    Request request =
        new Request(headers, tester == null ? List.of(everybody) : List.of(tester, everybody));
    if (agent.marksAnswers) {
      request.callers.forEach(c -> c.route.record(Outcome.OK, 0.001));
    }
    if (passesNeighbour) {
      request.callers.forEach(c -> c.neighbour.record(Outcome.OK, 0.001));
    }
    if (has(Flaw.DROPS_EVERY_TENTH_CONNECTION) && requests % 10 == 0) {
      world.after(0.001, () -> reply.accept(0, null));
      return;
    }
    if ((own && has(Flaw.TARGET_NOT_ON_PATH))
        || (has(Flaw.CACHE_ANSWERS_SOME) && requests % 20 == 0)) {
      world.after(0.001, () -> reply.accept(200, null));
      return;
    }
    int generation = enforces("circuitBreaker") ? request.breaker().admit() : 0;
    if (generation < 0) {
      if (has(Flaw.CALLS_DEPENDENCY_UNGUARDED_WHILE_OPEN)) {
        callDependency(request, (failed, seconds) -> {});
      }
      end(request, Outcome.OPEN, 0, reply);
    } else if (enforces("rateLimited")
        && (own || setting("rateLimited.per") == null)
        && !takePermit()) {
      end(request, Outcome.LIMITED, 0, reply);
    } else if (has(Flaw.GATEWAY_REFUSES_TOO) && bucket.permits < 2 && requests % 3 == 0) {
      request.callers.forEach(c -> c.method.record(Outcome.OK, 0.01));
      reply.accept(429, null);
    } else {
      callDependency(
          request, (failed, seconds) -> attempted(request, generation, failed, seconds, reply));
    }
  }

  /** A request, and those whose counts it adds to. It meets the breaker of the first. */
  private record Request(Map<String, String> headers, List<Callers> callers) {
    ModelBreaker breaker() {
      return callers.get(0).breaker;
    }
  }

  private void attempted(
      Request request,
      int generation,
      boolean failed,
      double seconds,
      BiConsumer<Integer, String> reply) {
    boolean late = enforces("timeout") && seconds > seconds("timeout.value");
    boolean stuck =
        (hasFailed && has(Flaw.NEVER_RECOVERS))
            || (hasTimedOut && has(Flaw.NEVER_RECOVERS_FROM_SLOWNESS));
    hasFailed |= failed;
    hasTimedOut |= late;
    Outcome outcome =
        late
            ? Outcome.TIMED_OUT
            : !(failed || stuck) || has(Flaw.SWALLOWS_FAILURES)
                ? Outcome.OK
                : has(Flaw.IGNORES_FAILURES) ? Outcome.IGNORED : Outcome.FAILED;
    double took = late && !has(Flaw.LATE_TIMEOUT) ? seconds("timeout.value") : seconds;
    world.after(
        took,
        () -> {
          if (enforces("circuitBreaker") && outcome != Outcome.IGNORED) {
            request
                .breaker()
                .ended(
                    generation,
                    outcome != Outcome.OK && !(late && has(Flaw.TIMEOUTS_COUNT_AS_SUCCESSES)));
          }
          end(request, outcome, took, reply);
        });
  }

  private void callDependency(Request request, BiConsumer<Boolean, Double> result) {
    FaultSpec fault = agent.hit(request.headers);
    boolean failed = fault != null && (fault.error() != null || fault.status() != null);
    freeAt = Math.max(freeAt, world.seconds()) + spacing;
    double own = hasFailed && has(Flaw.SLOWER_AFTERWARDS) ? 0.2 : 0.01;
    double seconds =
        (failed ? 0.001 : own + freeAt - world.seconds())
            + (fault == null ? 0 : fault.delay().toNanos() / 1e9);
    for (Callers callers : request.callers) {
      callers.dependency.injected += fault == null ? 0 : 1;
      callers.dependency.unsent += failed ? 1 : 0;
      callers.dependency.record(failed ? Outcome.FAILED : Outcome.OK, seconds);
    }
    result.accept(failed, seconds);
  }

  private void end(
      Request request, Outcome outcome, double seconds, BiConsumer<Integer, String> reply) {
    request.callers.forEach(c -> c.method.record(outcome, seconds));
    if (outcome == Outcome.OK) {
      reply.accept(200, null);
    } else if (enforces("fallback")) {
      double took = has(Flaw.SLOW_FALLBACK) ? 0.3 : 0.001;
      request.callers.forEach(c -> c.method.fallback.recordValue(Counters.nanos(took)));
      if (has(Flaw.FALLBACK_CALLS_DEPENDENCY)) {
        callDependency(request, (failed, time) -> {});
      }
      world.after(
          took,
          () ->
              reply.accept(
                  has(Flaw.CALLER_CHOKES_ON_FALLBACK) ? 500 : 200,
                  has(Flaw.DROPS_MARKER) ? null : "degraded"));
    } else {
      boolean named = outcome == Outcome.LIMITED && !has(Flaw.REFUSES_AS_500);
      world.after(
          has(Flaw.SLOW_REFUSALS) ? 0.3 : 0.001,
          () -> reply.accept(named ? 429 : 500, named ? "limited" : null));
    }
  }

  private boolean takePermit() {
    Rate rate = Rate.parse(setting("rateLimited.value"));
    double burst = Double.parseDouble(setting("rateLimited.burst"));
    double now = world.seconds();
    if (has(Flaw.REFUSES_IN_BURSTS) || setting("rateLimited.algorithm").equals("FIXED_WINDOW")) {
      double period = rate.periodNanos() / 1e9;
      bucket.permits =
          Math.floor(now / period) > Math.floor(bucket.refilledAt / period)
              ? rate.permits()
              : Math.min(bucket.permits, (double) rate.permits());
    } else {
      bucket.permits =
          Math.min(
              burst,
              bucket.permits
                  + (now - bucket.refilledAt)
                      * rate.perSecond()
                      * (has(Flaw.ADMITS_HALF_AS_MANY_AGAIN) ? 1.5 : 1));
    }
    bucket.refilledAt = now;
    if (bucket.permits < 1
        || (has(Flaw.REFUSES_WHEN_QUIET) && bucket.permits > burst / 2 && requests % 10 == 0)) {
      return false;
    }
    bucket.permits--;
    return true;
  }
}
