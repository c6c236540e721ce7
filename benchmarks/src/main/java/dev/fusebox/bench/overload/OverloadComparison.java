package dev.fusebox.bench.overload;

import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Runs each algorithm in each scenario, and prints a Markdown table. Trials that need little CPU
 * run side by side, and the rest one at a time.
 */
public final class OverloadComparison {
  private static final List<Scenario> THROUGHOUT = List.of(Scenario.SLOW_CALLS);
  private static final List<Scenario> SIDE_BY_SIDE =
      List.of(Scenario.USUAL, Scenario.FEW_WORKERS, Scenario.PRIORITIES);
  private static final List<Scenario> ALONE =
      List.of(Scenario.MANY_WORKERS, Scenario.FAST_CALLS, Scenario.CPU_ROUTE);

  private final Pattern filter;
  private final Path config;

  private OverloadComparison(Pattern filter, Path config) {
    this.filter = filter;
    this.config = config;
  }

  /**
   * Takes a regular expression over {@code SCENARIO.ALGORITHM}. With none it runs all but {@code
   * SLOW_CALLS}, which takes 32 minutes.
   */
  public static void main(String[] args) throws IOException {
    String filter = args.length > 0 ? args[0] : "^(?!SLOW_CALLS)";
    Path config =
        Files.writeString(Files.createTempFile("overload", ".yaml"), ComputingRoute.CONFIG);
    try {
      new OverloadComparison(Pattern.compile(filter, Pattern.CASE_INSENSITIVE), config).run();
    } finally {
      Files.delete(config);
    }
  }

  private void run() {
    System.out.println(
        "| service | idle p99 | limit | half the capacity: refused, p99 | twice the capacity:"
            + " goodput, p99 | a third of the workers: goodput, p99 | refused afterwards |");
    System.out.println("|---|--:|---|--:|--:|--:|--:|");
    List<App> slow = startAll(THROUGHOUT);
    for (App trial : startAll(SIDE_BY_SIDE)) {
      print(trial);
    }
    for (Scenario scenario : ALONE) {
      for (Algorithm algorithm : chosen(scenario)) {
        print(start(scenario, algorithm));
      }
    }
    for (App trial : slow) {
      print(trial);
    }
  }

  private List<Algorithm> chosen(Scenario scenario) {
    return List.of(Algorithm.values()).stream()
        .filter(algorithm -> filter.matcher(scenario + "." + algorithm).find())
        .toList();
  }

  private List<App> startAll(List<Scenario> scenarios) {
    List<App> trials = new ArrayList<>();
    for (Scenario scenario : scenarios) {
      chosen(scenario).forEach(algorithm -> trials.add(start(scenario, algorithm)));
    }
    return trials;
  }

  private App start(Scenario scenario, Algorithm algorithm) {
    Jvm jvm =
        Jvm.of(Trial.class)
            .fullSpeed()
            .option("port", "off")
            .option("config", scenario == Scenario.CPU_ROUTE ? config : null)
            .args(scenario.name(), algorithm.name());
    return (algorithm == Algorithm.FUSEBOX ? jvm : jvm.withoutAgent()).start();
  }

  private static void print(App trial) {
    try (trial) {
      trial
          .awaitSuccess(Duration.ofHours(1))
          .lines()
          .filter(line -> line.startsWith("|"))
          .forEach(System.out::println);
    }
  }
}
