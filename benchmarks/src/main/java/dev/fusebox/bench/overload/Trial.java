package dev.fusebox.bench.overload;

import dev.fusebox.bench.overload.Scenario.Phase;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * One algorithm in one scenario, in a JVM of its own. One thread starts calls at Poisson times that
 * are the same for all algorithms, and never waits for an answer. It prints one row of the table.
 */
public final class Trial {
  static final long WARM_UP_CALL_NANOS = 900_000;

  /** An answer that takes longer than so many calls' time is of no use. */
  private static final int PATIENCE = 6;

  private final Scenario scenario;
  private final Service service;
  private final SplittableRandom random = new SplittableRandom(1);
  private final AtomicInteger running = new AtomicInteger();

  /** The calls that were started in one phase. */
  private static final class Calls {
    private long[] latencies = new long[1 << 16];
    private int admitted;
    private int offered;
    private int critical;
    private int criticalAdmitted;

    synchronized void ended(boolean isCritical, boolean served, long nanos) {
      offered++;
      critical += isCritical ? 1 : 0;
      if (served) {
        criticalAdmitted += isCritical ? 1 : 0;
        if (admitted == latencies.length) {
          latencies = Arrays.copyOf(latencies, 2 * admitted);
        }
        latencies[admitted++] = nanos;
      }
    }

    synchronized double refusedPercent() {
      return 100.0 * (offered - admitted) / offered;
    }

    synchronized double criticalPercent() {
      return 100.0 * criticalAdmitted / critical;
    }

    synchronized long within(long nanos) {
      return Arrays.stream(latencies, 0, admitted).filter(latency -> latency <= nanos).count();
    }

    synchronized double p99Millis() {
      long[] sorted = Arrays.stream(latencies, 0, admitted).sorted().toArray();
      return admitted == 0 ? Double.NaN : sorted[(int) Math.ceil(admitted * 0.99) - 1] / 1e6;
    }
  }

  private Trial(Scenario scenario, Service service) {
    this.scenario = scenario;
    this.service = service;
  }

  /** Takes a scenario and an algorithm. */
  public static void main(String[] args) throws Exception {
    Scenario scenario = Scenario.valueOf(args[0]);
    Algorithm algorithm = Algorithm.valueOf(args[1]);
    Service service =
        scenario == Scenario.CPU_ROUTE
            ? new ComputingRoute(scenario, algorithm)
            : new SleepingService(scenario, algorithm);
    Trial trial = new Trial(scenario, service);
    trial.warmUp();
    System.out.println(trial.row(algorithm, trial.run()));
    System.exit(0);
  }

  /** The faster a scenario's calls come, the more of the code must be compiled before it. */
  private void warmUp() {
    double peakRate = 2e9 * scenario.workers / (double) scenario.callNanos;
    double rate =
        scenario == Scenario.CPU_ROUTE ? 1_000 : Math.max(100, Math.min(peakRate, 24_000));
    long end = System.nanoTime() + 5_000_000_000L;
    Calls unused = new Calls();
    SplittableRandom gaps = new SplittableRandom(0);
    for (long due = System.nanoTime();
        due < end;
        due += (long) (gaps.nextExponential() * 1e9 / rate)) {
      sleepUntil(due);
      follow(System.nanoTime(), service.warmUp(), false, unused);
    }
    awaitAnswers();
    sleepUntil(System.nanoTime() + 1_000_000_000);
  }

  private Map<Phase, Calls> run() throws Exception {
    Map<Phase, Calls> results = new EnumMap<>(Phase.class);
    for (int round = 0; round < scenario.rounds(); round++) {
      for (Phase phase : Phase.values()) {
        offer(phase, results.computeIfAbsent(phase, first -> new Calls()));
      }
    }
    awaitAnswers();
    return results;
  }

  private void offer(Phase phase, Calls calls) throws Exception {
    service.setWorkers(scenario.workers(phase));
    double meanGap = (double) scenario.callNanos / scenario.workers / phase.load;
    long due = System.nanoTime();
    for (long end = due + scenario.nanos(phase); due < end; ) {
      sleepUntil(due);
      boolean critical = random.nextInt(10) == 0;
      follow(System.nanoTime(), service.call(critical), critical, calls);
      due += (long) (random.nextExponential() * meanGap);
    }
  }

  private void follow(long start, CompletableFuture<?> call, boolean critical, Calls calls) {
    running.incrementAndGet();
    var unused =
        call.handle(
            (result, refusal) -> {
              calls.ended(critical, refusal == null, System.nanoTime() - start);
              return running.decrementAndGet();
            });
  }

  private void awaitAnswers() {
    while (running.get() > 0) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  static void sleepUntil(long time) {
    for (long left = time - System.nanoTime(); left > 0; left = time - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }

  private String row(Algorithm algorithm, Map<Phase, Calls> results) {
    Calls light = results.get(Phase.HALF);
    return String.format(
        Locale.ROOT,
        "| %s | %.1f ms | %s | %.1f%%, %.1f ms | %s | %s | %.1f%% |",
        scenario.title,
        service.idleP99Nanos() / 1e6,
        algorithm.title,
        light.refusedPercent(),
        light.p99Millis(),
        overload(Phase.DOUBLE, results),
        overload(Phase.FEWER_WORKERS, results),
        results.get(Phase.AFTER).refusedPercent());
  }

  private String overload(Phase phase, Map<Phase, Calls> results) {
    Calls calls = results.get(phase);
    double nanos = (double) scenario.nanos(phase) * scenario.rounds();
    double possible = scenario.workers(phase) * nanos / service.meanCallNanos();
    return String.format(
            Locale.ROOT,
            "%.0f%%, %.1f ms",
            100 * (double) calls.within(PATIENCE * scenario.callNanos) / possible,
            calls.p99Millis())
        + (scenario == Scenario.PRIORITIES
            ? String.format(Locale.ROOT, "; %.1f%% of critical", calls.criticalPercent())
            : "");
  }
}
