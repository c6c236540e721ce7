import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.Faults;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Drives 1,000 targets, at 100 calls a second each, through 11 minutes of a simulated clock. */
public final class HistoryCost {
  private static final int TARGETS = 1_000;
  private static final int SECONDS = 660;
  private static final int WARM_UP_SECONDS = 60;

  public static void main(String[] args) {
    SplittableRandom random = new SplittableRandom(1);
    long[] latencies = new long[1 << 16];
    for (int i = 0; i < latencies.length; i++) {
      latencies[i] = (long) (1e6 * Math.exp(0.5 * random.nextGaussian()));
    }
    AtomicLong now = new AtomicLong();
    Targets targets = new Targets(now::get, new Faults(now::get, new EventLog()));
    long empty = heap();
    for (int i = 0; i < TARGETS; i++) {
      targets.method("a.Service#call" + i, "a.Service#call" + i + "()");
    }
    long uncalled = heap();
    long ticking = 0;
    long reading = 0;
    for (int step = 0; step < SECONDS * 10; step++) {
      for (Target target : targets.all()) {
        for (int call = 0; call < 10; call++) {
          Outcome outcome = random.nextInt(100) == 0 ? Outcome.FAILED : Outcome.OK;
          target.meter().record(outcome, latencies[random.nextInt(latencies.length)]);
        }
      }
      long start = System.nanoTime();
      targets.tick(now.addAndGet(100_000_000));
      long ticked = System.nanoTime();
      if (step % 10 == 0 && targets.stats().size() != TARGETS) {
        throw new AssertionError();
      }
      if (step >= WARM_UP_SECONDS * 10) {
        ticking += ticked - start;
        reading += System.nanoTime() - ticked;
      }
    }
    long called = heap();
    double measured = SECONDS - WARM_UP_SECONDS;
    System.out.printf("history: %.2f%% of a core%n", ticking / measured / 1e7);
    System.out.printf("reading: %.1f us a target%n", reading / measured / TARGETS / 1e3);
    System.out.printf(
        "heap: %,d bytes a target before its first call, %,d after%n",
        (uncalled - empty) / TARGETS, (called - empty) / targets.all().size());
  }

  private static long heap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
