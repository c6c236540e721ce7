package dev.fusebox.bench.redis;

import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.RedisServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Runs each library against the same Redis, and prints a Markdown table. */
public final class RedisComparison {
  private RedisComparison() {}

  /**
   * Takes {@code quick} or {@code full}, and a regular expression over {@code LIBRARY.SCENARIO}.
   */
  public static void main(String[] args) {
    String millis = args.length > 0 && args[0].equals("quick") ? "1200" : "5000";
    Pattern filter = Pattern.compile(args.length > 1 ? args[1] : "", Pattern.CASE_INSENSITIVE);
    List<String> rows = new ArrayList<>();
    try (RedisServer redis = RedisServer.start()) {
      for (Library library : Library.values()) {
        String[] scenarios =
            Arrays.stream(Scenario.values())
                .map(Scenario::name)
                .filter(name -> filter.matcher(library + "." + name).find())
                .toArray(String[]::new);
        redis.cli("FLUSHALL");
        Jvm jvm =
            Jvm.of(Trial.class)
                .fullSpeed()
                .option("port", "off")
                .option("redis", redis.url())
                .args(library.name(), Integer.toString(redis.port()), millis)
                .args(scenarios);
        try (App trial = (library == Library.FUSEBOX ? jvm : jvm.withoutAgent()).start()) {
          if (trial.awaitExit() != 0) {
            throw trial.failure(library.title + " failed");
          }
          System.err.print(trial.err());
          trial.out().lines().filter(line -> line.startsWith("|")).forEach(rows::add);
        }
      }
    }
    System.out.println(
        "| calls | threads | library | decisions/s | admitted/s | Redis commands a decision |");
    System.out.println("|---|---:|---|---:|---:|---:|");
    rows.stream().sorted().forEach(System.out::println);
  }
}
