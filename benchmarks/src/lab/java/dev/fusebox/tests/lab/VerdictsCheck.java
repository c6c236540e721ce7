package dev.fusebox.tests.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.SettingsChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.lab.drill.DrillOrder;
import dev.fusebox.lab.drill.DrillRun;
import dev.fusebox.lab.drill.engine.Script;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.DrillResult;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Ready-made drills against real methods, sound and broken. Too slow for CI: see drill-verdicts.
 */
class VerdictsCheck {
  /** The drill, the method, the criterion that must fail (none for a sound one), and any option. */
  private static final String CASES =
      """
      breaker defaults
      breaker timeWindow
      breaker everything
      breaker noDependency
      breaker later
      breaker perUser
      fallback typedFallback
      fallback lastGood
      fallback secondSource
      limiter leaky
      limiter sliding
      limiter fixed
      limiter slowRate
      limiter twoLimits
      limiter costly
      breaker swallows breaker.opens
      breaker ignores breaker.opens
      breaker leaks breaker.silent
      breaker leaks breaker.silent rate=0.3/s
      breaker meddledWith breaker.probes
      breaker cachesAfterFailures breaker.reopens
      breaker staysBroken breaker.closes
      breaker staysSlow breaker.latency
      breaker runsOn breaker.timeout
      breaker timeoutsUncounted breaker.slow-opens
      breaker brokenBySlowness breaker.slow-closes
      fallback nullFallback fallback.succeeds
      fallback slowFallback fallback.fast
      fallback markerDropped fallback.marked fallbackBody=none
      fallback staysDegraded fallback.recovers
      limiter refusesAs500 limiter.distinguishable
      limiter refusesSlowly limiter.fast
      limiter behindAWindow limiter.even
      limiter behindAGateway limiter.below
      limiter triedTwice limiter.agree
      limiter tooLow limiter.refused expectRate=30/s
      limiter keyedByRequest limiter.admitted
      fallback everything
      limiter perUser
      fallback swallows fallback.used
      fallback leaks fallback.independent
      """;

  private static final ExecutorService THREADS = Executors.newFixedThreadPool(8);
  private static final Map<String, Object> METHODS = new ConcurrentHashMap<>();
  private static App app;
  private static String url;

  @BeforeAll
  static void start() {
    app = Jvm.of(SpecimenServer.class).flags("-Dsun.net.httpserver.nodelay=true").start();
    url = app.awaitOutput("listens on (\\S+)").group(1);
    app.instance();
  }

  @AfterAll
  static void stop() {
    THREADS.shutdownNow();
    app.close();
  }

  @TestFactory
  List<DynamicTest> eachDrillGivesTheRightVerdict() {
    run("fallback lastGood".split(" ", -1)); // Both JVMs are cold.
    return CASES
        .lines()
        .filter(line -> Pattern.compile(System.getProperty("only", "")).matcher(line).find())
        .map(
            line -> {
              String[] words = line.split(" ", -1);
              Future<DrillResult> running = THREADS.submit(() -> run(words));
              return DynamicTest.dynamicTest(line, () -> verify(words, running.get()));
            })
        .toList();
  }

  private static DrillResult run(String[] words) {
    String target = Specimens.class.getName() + "#" + words[1];
    Map<String, String> options =
        words.length > 3 ? Map.of(words[3].split("=", 2)[0], words[3].split("=", 2)[1]) : Map.of();
    Script script =
        new DrillOrder(
                words[0], target, List.of(url + "/" + words[1]), null, null, null, options, null)
            .script();
    Consumer<String> meddler =
        line -> {
          if (words[1].equals("meddledWith") && line.startsWith("baseline")) {
            app.instance()
                .set(new SettingsChange(target, Map.of("circuitBreaker.probes", "20"), null, null));
          }
        };
    synchronized (METHODS.computeIfAbsent(target, key -> new Object())) {
      return new DrillRun(script, meddler).run(app.instance());
    }
  }

  private static void verify(String[] words, DrillResult result) {
    List<String> failed =
        result.criteria(Criterion.Status.FAILED).stream().map(Criterion::id).toList();
    System.out.printf(
        "%-9s %-20s %-14s %s%n",
        words[0], words[1], result.verdict().label(), String.join(" ", failed));
    String evidence =
        words[1] + ": " + result.conclusion() + " " + result.criteria(Criterion.Status.FAILED);
    assertThat(result.verdict())
        .as(evidence)
        .isEqualTo(words.length > 2 ? DrillResult.Verdict.FAILED : DrillResult.Verdict.PASSED);
    if (words.length > 2) {
      assertThat(failed).as(evidence).contains(words[2]);
    }
  }
}
