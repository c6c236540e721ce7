package dev.fusebox.bench.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/**
 * Measures one library, in a JVM of its own, and prints a row for each scenario and thread count.
 */
public final class Trial {
  private final Jedis redis;
  private final long millis;
  private final AtomicInteger turn = new AtomicInteger();

  private Trial(int port, long millis) {
    this.redis = new Jedis("127.0.0.1", port, 60_000);
    this.millis = millis;
  }

  /** Takes the library, Redis's port, the milliseconds of a run, and the scenarios. */
  public static void main(String[] args) throws InterruptedException {
    Library library = Library.valueOf(args[0]);
    int port = Integer.parseInt(args[1]);
    Trial trial = new Trial(port, Long.parseLong(args[2]));
    for (String name : List.of(args).subList(3, args.length)) {
      Scenario scenario = Scenario.valueOf(name);
      String[] keys =
          IntStream.range(0, scenario.keys).mapToObj(i -> name + "-" + i).toArray(String[]::new);
      IntPredicate limiter = library.limiter(scenario, keys, port);
      trial.run(limiter, keys.length, 8);
      trial.run(limiter, keys.length, 1);
      for (int threads : new int[] {1, 8}) {
        String figures = trial.run(limiter, keys.length, threads);
        System.out.printf(
            "| %s | %d | %s | %s |%n", scenario.title, threads, library.title, figures);
      }
    }
    System.exit(0);
  }

  private String run(IntPredicate limiter, int keys, int threads) throws InterruptedException {
    AtomicBoolean stop = new AtomicBoolean();
    LongAdder decisions = new LongAdder();
    LongAdder admissions = new LongAdder();
    Runnable caller =
        () -> {
          long decided = 0;
          long admitted = 0;
          for (; !stop.get(); decided++) {
            admitted += limiter.test(keys == 1 ? 0 : turn.getAndIncrement() % keys) ? 1 : 0;
          }
          decisions.add(decided);
          admissions.add(admitted);
        };
    List<Thread> callers = new ArrayList<>();
    long commandsBefore = commands();
    long start = System.nanoTime();
    for (int i = 0; i < threads; i++) {
      callers.add(new Thread(caller));
      callers.get(i).start();
    }
    Thread.sleep(millis);
    stop.set(true);
    for (Thread thread : callers) {
      thread.join();
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    return String.format(
        "%,.0f | %,.0f | %.5f",
        decisions.doubleValue() / seconds,
        admissions.doubleValue() / seconds,
        (double) (commands() - commandsBefore) / decisions.doubleValue());
  }

  /** All that Redis has run, the commands inside scripts included. */
  private long commands() {
    return Pattern.compile("total_commands_processed:(\\d+)")
        .matcher(redis.info("stats"))
        .results()
        .mapToLong(found -> Long.parseLong(found.group(1)))
        .sum();
  }
}
