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
import java.nio.file.Path;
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
import org.junit.jupiter.api.io.TempDir;

/**
 * Ready-made drills against real targets of every kind, sound and broken. Too slow for CI: see
 * drill-verdicts.
 */
class VerdictsCheck {
  /**
   * The drill, the target, the criterion that must fail (none for a sound one), and any option. A
   * target is one of the {@link Specimens}, or a path of the {@link PlainService}.
   */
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
      breaker resilience/sound
      breaker resilience/defaults
      breaker resilience/timewindow
      breaker resilience/timelimited
      breaker resilience/backsoff
      breaker resilience/byhand
      breaker resilience/byhandafteranother
      breaker resilience/twocalls
      breaker resilience/metricsonly breaker.enabled
      breaker resilience/swallows breaker.opens
      breaker resilience/ignores breaker.opens
      breaker resilience/leaks breaker.silent
      breaker resilience/givespermitback breaker.probes
      breaker resilience/caches breaker.reopens
      breaker resilience/staysbroken breaker.closes
      breaker resilience/staysslow breaker.latency
      breaker resilience/waitsbeforetimelimit breaker.timeout
      breaker resilience/timeoutsuncounted breaker.slow-opens
      breaker resilience/brokenbyslowness breaker.slow-closes
      limiter resilience/limited
      limiter resilience/waits
      limiter resilience/takestwo limiter.admitted
      limiter resilience/refusesaserror limiter.distinguishable
      limiter resilience/refusesslowly limiter.fast
      limiter resilience/behindagateway limiter.below
      fallback resilience/fallsback
      fallback resilience/slowfallback fallback.fast
      breaker sentinel/sound
      breaker sentinel/bynumber
      breaker sentinel/longwindow
      breaker sentinel/slowonly
      breaker sentinel/tworules
      breaker sentinel/untraced breaker.opens
      breaker sentinel/leaks breaker.silent
      breaker sentinel/caches breaker.reopens
      breaker sentinel/staysbroken breaker.closes
      breaker sentinel/staysslow breaker.latency
      limiter sentinel/limited
      limiter sentinel/waits
      limiter sentinel/takestwo limiter.admitted
      limiter sentinel/refusesaserror limiter.agree
      limiter sentinel/refusesslowly limiter.fast
      limiter sentinel/behindagateway limiter.refused
      fallback sentinel/fallsback
      fallback sentinel/nofallback fallback.succeeds
      fallback sentinel/swallows fallback.used
      breaker route/sound
      breaker route/twocalls
      breaker route/swallows breaker.opens
      breaker route/staysbroken breaker.closes
      breaker route/staysslow breaker.latency
      limiter route/limited
      limiter route/toolow limiter.admitted expectRate=30/s
      fallback route/fallsback
      breaker client/sound
      breaker client/twocalls
      breaker client/staysslow breaker.latency
      limiter client/limited
      fallback client/fallsback
      fallback resilience/leaks fallback.independent
      fallback resilience/staysdegraded fallback.recovers
      fallback resilience/fallsback fallback.marked fallbackBody=absent
      limiter sentinel/behindawindow limiter.even
      """;

  /** What each drill needs on a route or a dependency. */
  private static final Map<String, Map<String, String>> GUARDS =
      Map.of(
          "breaker",
              Map.of(
                  "circuitBreaker.window", "10", "circuitBreaker.openFor", "2s", "timeout", "1s"),
          "limiter", Map.of("rateLimited", "20/s"),
          "fallback", Map.of("fallback.status", "200", "fallback.body", "none"));

  private static final ExecutorService THREADS = Executors.newFixedThreadPool(8);
  private static final Map<String, Object> METHODS = new ConcurrentHashMap<>();
  private static App app;
  private static String url;
  private static App plain;
  private static String plainUrl;

  @TempDir static Path logs;

  @BeforeAll
  static void start() {
    app = Jvm.of(SpecimenServer.class).flags("-Dsun.net.httpserver.nodelay=true").start();
    url = app.awaitOutput("listens on (\\S+)").group(1);
    app.instance();
    plain =
        Jvm.of(PlainService.class)
            .flags("-Dsun.net.httpserver.nodelay=true", "-Dcsp.sentinel.log.dir=" + logs)
            .start();
    plainUrl = plain.awaitOutput("listens on (\\S+)").group(1);
    plain.instance();
  }

  @AfterAll
  static void stop() {
    THREADS.shutdownNow();
    app.close();
    plain.close();
  }

  @TestFactory
  List<DynamicTest> eachDrillGivesTheRightVerdict() {
    run("fallback lastGood".split(" ", -1)); // The JVMs are cold.
    run("fallback sentinel/fallsback".split(" ", -1));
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
    boolean specimen = !words[1].contains("/");
    String target = specimen ? Specimens.class.getName() + "#" + words[1] : plainTarget(words);
    Map<String, String> options =
        words.length > 3 ? Map.of(words[3].split("=", 2)[0], words[3].split("=", 2)[1]) : Map.of();
    Script script =
        new DrillOrder(
                words[0],
                target,
                List.of((specimen ? url : plainUrl) + "/" + words[1]),
                null,
                null,
                null,
                options,
                null)
            .script();
    Consumer<String> meddler =
        line -> {
          if (words[1].equals("meddledWith") && line.startsWith("baseline")) {
            app.instance()
                .set(new SettingsChange(target, Map.of("circuitBreaker.probes", "20"), null, null));
          }
        };
    synchronized (METHODS.computeIfAbsent(target, key -> new Object())) {
      return new DrillRun(script, meddler).run((specimen ? app : plain).instance());
    }
  }

  /** The target behind a path of the plain service. A route or a dependency gets its guards now. */
  private static String plainTarget(String[] words) {
    String[] path = words[1].split("/", 2);
    if (path[0].equals("resilience") || path[0].equals("sentinel")) {
      return (path[0].equals("sentinel") ? "sentinel:" : "resilience4j:") + path[1];
    }
    String target =
        path[0].equals("route") ? "route:GET /" + words[1] : "http:*/behind/" + words[1] + "*";
    plain.instance().set(new SettingsChange(target, GUARDS.get(words[0]), null, null));
    return target;
  }

  private static void verify(String[] words, DrillResult result) {
    List<String> failed =
        result.criteria(Criterion.Status.FAILED).stream().map(Criterion::id).toList();
    System.out.printf(
        "%-9s %-32s %-14s %s%n",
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
