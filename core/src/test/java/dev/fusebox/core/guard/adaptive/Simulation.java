package dev.fusebox.core.guard.adaptive;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * A service with so many workers and a queue, behind an adaptive limit, on a fake clock. Calls
 * arrive at random (Poisson) times. All times are in units of one usual call.
 */
final class Simulation {
  static final int CEILING = 2_000;

  /** An answer that takes longer is of no use: 150 ms for calls of 25 ms. */
  private static final double PATIENCE = 6;

  /** From 0.6 to 1.4, so that the p99 of calls of 25 ms is 35 ms. */
  static final ToDoubleFunction<SplittableRandom> EVEN = random -> random.nextDouble(0.6, 1.4);

  static final ToDoubleFunction<SplittableRandom> EXPONENTIAL =
      random -> -Math.log(1 - random.nextDouble());

  /** Nine in ten are hits in a cache, and the tenth takes a hundred times as long. */
  static final ToDoubleFunction<SplittableRandom> MIXED =
      random -> EVEN.applyAsDouble(random) * (random.nextInt(10) == 0 ? 100 : 1) / 10.9;

  final AdaptiveLimit limit = new AdaptiveLimit(CEILING, Long.MAX_VALUE - 1_000_000_000);
  int workers;
  ToDoubleFunction<SplittableRandom> serviceTime = EVEN;

  /** A call that takes longer has timed out. */
  double timeout = Double.POSITIVE_INFINITY;

  /** The share of calls that are critical, and the share of the limit that the others may use. */
  double criticalShare;

  double othersMayUse = 1;

  private final double unitNanos;
  private final SplittableRandom random;
  private final Queue<Call> waiting = new ArrayDeque<>();
  private final Queue<Served> running = new PriorityQueue<>(Comparator.comparing(Served::end));
  private double now;

  private record Call(double start, Phase phase) {}

  private record Served(Call call, double end) {}

  /** What became of the calls that arrived in some time. It is whole once they have all ended. */
  static final class Phase {
    private final List<Double> latencies = new ArrayList<>();
    private double possible;
    private int offered;
    private int refused;
    private int critical;
    private int criticalRefused;

    /** The useful answers, as a share of what the workers could have given. */
    double goodput() {
      return latencies().filter(latency -> latency <= PATIENCE).count() / possible;
    }

    double throughput() {
      return latencies.size() / possible;
    }

    double refused() {
      return refused / (double) offered;
    }

    double criticalRefused() {
      return criticalRefused / (double) critical;
    }

    double mean() {
      return latencies().average().orElseThrow();
    }

    double p99() {
      return latencies().sorted().toArray()[(int) Math.ceil(latencies.size() * 0.99) - 1];
    }

    private DoubleStream latencies() {
      return latencies.stream().mapToDouble(Double::doubleValue);
    }
  }

  Simulation(int workers, double callMillis, long seed) {
    this.workers = workers;
    this.unitNanos = callMillis * 1e6;
    this.random = new SplittableRandom(seed);
  }

  /** Offers so many calls in each unit of time. */
  Phase run(double rate, double length) {
    Phase phase = new Phase();
    phase.possible = Math.min(rate, workers) * length;
    double end = now + length;
    for (double next = now + gap(rate); next < end; next += gap(rate)) {
      advanceTo(next);
      arrive(phase);
    }
    advanceTo(end);
    return phase;
  }

  /** Queues calls that the limit never saw, as when it is turned on during an overload. */
  void preload(int calls) {
    for (int i = 0; i < calls; i++) {
      waiting.add(new Call(Double.NaN, new Phase()));
    }
  }

  private double gap(double rate) {
    return EXPONENTIAL.applyAsDouble(random) / rate;
  }

  private void arrive(Phase phase) {
    boolean critical = random.nextDouble() < criticalShare;
    phase.offered++;
    phase.critical += critical ? 1 : 0;
    if (inFlight()
        < (critical ? AdaptiveLimit.withHeadroom(limit.limit()) : limit.limit() * othersMayUse)) {
      waiting.add(new Call(now, phase));
      serve();
    } else {
      phase.refused++;
      phase.criticalRefused += critical ? 1 : 0;
      limit.refused(clock());
    }
  }

  private void advanceTo(double time) {
    while (!running.isEmpty() && running.element().end() <= time) {
      int concurrency = inFlight();
      Served served = running.remove();
      now = served.end();
      double latency = now - served.call().start();
      if (latency > timeout) {
        limit.timedOut((long) (timeout * unitNanos), concurrency, clock());
      } else if (!Double.isNaN(latency)) {
        served.call().phase().latencies.add(latency);
        limit.answered((long) (latency * unitNanos), concurrency, clock());
      }
      serve();
    }
    now = time;
  }

  private void serve() {
    while (running.size() < workers && !waiting.isEmpty()) {
      running.add(new Served(waiting.remove(), now + serviceTime.applyAsDouble(random)));
    }
  }

  private int inFlight() {
    return waiting.size() + running.size();
  }

  /** Overflows early in each run, as {@code System.nanoTime} may. */
  private long clock() {
    return Long.MAX_VALUE - 1_000_000_000 + (long) (now * unitNanos);
  }
}
