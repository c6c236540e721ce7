package dev.fusebox.bench.overload;

/**
 * A service and the lengths of its phases. Lengths are in calls: 800 are 20 s for calls of 25 ms.
 */
enum Scenario {
  USUAL("12 workers, 25 ms", 12, 25),
  FEW_WORKERS("4 workers, 25 ms", 4, 25),
  MANY_WORKERS("200 workers, 25 ms", 200, 25),
  FAST_CALLS("12 workers, 1 ms", 12, 1),
  SLOW_CALLS("12 workers, 1 s", 12, 1_000),
  PRIORITIES("12 workers, 25 ms, a tenth critical", 12, 25),
  CPU_ROUTE("a route that computes for 25 ms", Runtime.getRuntime().availableProcessors(), 25);

  /** What each scenario goes through, in this order. */
  enum Phase {
    HALF(0.5, 200),
    DOUBLE(2, 800),
    FEWER_WORKERS(2, 480),
    AFTER(0.5, 400);

    /** The calls that are offered, as a multiple of what all the workers can serve. */
    final double load;

    private final int length;

    Phase(double load, int length) {
      this.load = load;
      this.length = length;
    }
  }

  final String title;
  final int workers;
  final long callNanos;

  Scenario(String title, int workers, int callMillis) {
    this.title = title;
    this.workers = workers;
    this.callNanos = callMillis * 1_000_000L;
  }

  long nanos(Phase phase) {
    return callNanos * phase.length;
  }

  /** Phases of under a second are repeated, or one pause of the machine would decide their p99. */
  int rounds() {
    return this == FAST_CALLS ? 5 : 1;
  }

  int workers(Phase phase) {
    return phase == Phase.FEWER_WORKERS ? Math.max(1, Math.round(workers / 3f)) : workers;
  }
}
