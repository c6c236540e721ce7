package dev.fusebox.tests.foreign;

import static dev.fusebox.control.Event.Type.BREAKER_CLOSED;
import static dev.fusebox.control.Event.Type.BREAKER_HALF_OPENED;
import static dev.fusebox.control.Event.Type.BREAKER_OPENED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.Event;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.control.remote.InstanceFile;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Scratch;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One JVM, which uses both libraries before the agent is attached. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ForeignGuardsIT {
  private static final int LAST = Integer.MAX_VALUE;

  private static App app;
  private static Instance agent;

  @BeforeAll
  static void attach() {
    app =
        Jvm.of(Service.class)
            .withoutAgent()
            .flags("-Dcsp.sentinel.log.dir=" + Scratch.folder(), "-XX:SoftRefLRUPolicyMSPerMB=0")
            .start();
    assertThat(run("Resilience4j.early")).isEqualTo("204");
    assertThat(run("Sentinel.early")).isEqualTo("204");
    assertThat(app.cli("attach", Long.toString(app.pid()), "port=0", "faults=on").status())
        .isZero();
    agent = app.instance();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  private static String run(String scenario) {
    return app.call("run", scenario);
  }

  private static Map<String, String> settings(String target) {
    assertThat(agent.settings(target)).allMatch(row -> row.source() == Setting.Source.LIBRARY);
    return agent.settings(target).stream().collect(Collectors.toMap(Setting::key, Setting::value));
  }

  /** The outcomes that a target has had, as in {@code ok=2 open=1}. */
  private static String outcomes(String target) {
    Outcomes counts = app.target(target).outcomes();
    return Stream.of(Outcome.values())
        .filter(outcome -> counts.get(outcome) > 0)
        .map(outcome -> outcome.key() + "=" + counts.get(outcome))
        .collect(Collectors.joining(" "));
  }

  private static List<Event> events(String target) {
    return agent.events(0).stream().filter(event -> target.equals(event.target())).toList();
  }

  private static void assertCallsOnly(String target, String path) {
    assertThat(app.target(target).dependencies()).singleElement().asString().endsWith(path);
  }

  @Test
  void aFunctionThatWasDecoratedBeforeTheAttachIsCountedAndWired() {
    run("Resilience4j.early");

    TargetStats early = app.target("resilience4j:early");
    assertThat(early.kind()).isEqualTo(TargetKind.RESILIENCE4J);
    assertThat(early.calls()).isEqualTo(1);
    assertThat(early.latency().p50()).isPositive();
    assertThat(early.breaker().calls()).as("its window has the earlier call too").isEqualTo(2);
    assertCallsOnly("resilience4j:early", "/dep/early");
  }

  @Test
  void aBreakersVerdictsAndTransitionsAreItsOwn() {
    assertThat(run("Resilience4j.openAndRecover"))
        .isEqualTo(
            "[IOException, IOException, CallNotPermittedException, CallNotPermittedException] judged 3");

    assertThat(outcomes("resilience4j:points")).isEqualTo("ok=2 failed=3 open=2 ignored=1");
    assertThat(events("resilience4j:points"))
        .extracting(Event::type)
        .containsExactly(BREAKER_OPENED, BREAKER_HALF_OPENED, BREAKER_CLOSED);
    assertThat(events("resilience4j:points").get(0).message()).contains("of 4 calls, 75% failed");
    assertThat(settings("resilience4j:points"))
        .isEqualTo(
            Map.of(
                "circuitBreaker.failureRate", "66.6",
                "circuitBreaker.window", "4",
                "circuitBreaker.minCalls", "4",
                "circuitBreaker.slowCall", "1m",
                "circuitBreaker.slowRate", "100",
                "circuitBreaker.openFor", "1h",
                "circuitBreaker.probes", "1",
                "circuitBreaker.autoHalfOpen", "false"));
  }

  @Test
  void anOpenBreakerShowsInStatusAndMetrics() throws IOException {
    run("Resilience4j.open");
    agent.resetGuards();

    BreakerStats open = app.target("resilience4j:down").breaker();
    assertThat(open.failureRate()).isEqualTo(100);
    assertThat(open.openForMillis()).isBetween(1L, 3_600_000L);
    assertThat(app.cli("status").out())
        .containsPattern("resilience4j:down .* OPEN")
        .containsPattern("resilience4j:forced .* OPEN \\(forced\\)");
    assertThat(metrics())
        .contains("fusebox_breaker_state{state=\"open\",target=\"resilience4j:down\"} 1");
  }

  private static String metrics() throws IOException {
    InstanceFile file = app.instanceFile();
    HttpURLConnection scrape =
        (HttpURLConnection) URI.create(file.url()).resolve("/metrics").toURL().openConnection();
    scrape.setRequestProperty("Authorization", "Bearer " + file.token());
    try (java.io.InputStream body = scrape.getInputStream()) {
      return new String(body.readAllBytes(), java.nio.charset.StandardCharsets.UTF_8);
    }
  }

  @Test
  void aLimiterCountsPermitsAndFollowsItsOwnChanges() throws IOException {
    run("Resilience4j.limit");

    assertThat(outcomes("resilience4j:bare")).isEqualTo("ok=2 limited=3");
    assertThat(app.target("resilience4j:bare").sent()).isEqualTo(2);
    assertThat(app.target("resilience4j:bare").latency().p50()).isNull();
    assertThat(settings("resilience4j:bare")).containsEntry("rateLimited.value", "7/h");
    assertThat(settings("resilience4j:defaults")).containsEntry("rateLimited.value", "50/500ns");
    assertThat(metrics()).containsPattern("limiter_permits_per_second.*resilience4j:defaults");
  }

  @Test
  void bothKindsOfBulkheadShowTheirSlots() {
    assertThat(run("Resilience4j.fill")).isEqualTo("[ok, ok, BulkheadFullException]");

    assertThat(outcomes("resilience4j:slots")).isEqualTo("ok=2 full=1");
    assertThat(app.target("resilience4j:slots").bulkhead()).isEqualTo(new BulkheadStats(2, 2, 0));
    assertThat(outcomes("resilience4j:pool")).isEqualTo("ok=2 full=1");
    assertThat(app.target("resilience4j:pool").bulkhead()).isEqualTo(new BulkheadStats(1, 1, 1));
    assertCallsOnly("resilience4j:pool", "/dep/pooled");
  }

  @Test
  void aRetryCountsEachCallOnceAndEachAttempt() {
    run("Resilience4j.retry");

    assertThat(outcomes("resilience4j:again")).isEqualTo("ok=1 failed=3");
    assertThat(app.target("resilience4j:again").retries()).isEqualTo(6);
    assertThat(app.target("resilience4j:again").attempts()).isEqualTo(10);
    assertThat(settings("resilience4j:again"))
        .isEqualTo(Map.of("retry.attempts", "3", "retry.backoff", "1ms"));
  }

  @Test
  void aTimeLimiterCountsTimeouts() {
    run("Resilience4j.timeOut");

    assertThat(outcomes("resilience4j:slow")).isEqualTo("ok=1 timedOut=1");
    assertThat(settings("resilience4j:slow")).isEqualTo(Map.of("timeout.value", "5ms"));
  }

  @Test
  void guardsOfOneNameCountEachAttemptOnce() {
    assertThat(run("Resilience4j.stacked")).isEqualTo("[ok, ok, RequestNotPermitted]");

    TargetStats stacked = app.target("resilience4j:stacked");
    assertThat(outcomes("resilience4j:stacked")).isEqualTo("ok=2 limited=3");
    assertThat(stacked.retries()).isEqualTo(2);
    assertThat(stacked.sent()).isEqualTo(2);
    assertThat(stacked.guards())
        .containsExactlyInAnyOrder("circuitBreaker", "rateLimited", "bulkhead", "retry");
    assertCallsOnly("resilience4j:stacked", "/dep/stacked");
  }

  @Test
  void aRefusalUnderAnotherNameIsAFailure() {
    run("Resilience4j.nested");

    assertThat(outcomes("resilience4j:outer")).isEqualTo("ok=1 failed=1");
    assertThat(outcomes("resilience4j:inner")).isEqualTo("ok=1 limited=1");
    assertCallsOnly("resilience4j:outer", "resilience4j:inner");
  }

  @Test
  void aStagesCallsAreWiredButNotThoseOfLaterStages() {
    run("Resilience4j.stage");

    assertThat(outcomes("resilience4j:stage")).isEqualTo("ok=1");
    assertCallsOnly("resilience4j:stage", "/dep/stage");
  }

  @Test
  void anOperatorIsWiredToWhatIsBeforeItOnly() {
    assertThat(run("Resilience4j.reactive")).isEqualTo("[ok, RequestNotPermitted]");

    assertThat(outcomes("resilience4j:mono")).isEqualTo("ok=1 limited=1");
    assertCallsOnly("resilience4j:mono", "/dep/mono");
  }

  @Test
  void anOperatorIsWiredInAPipelineThatNamesItsRequest() {
    app.call("request", "Resilience4j.reactiveInARequest", "other");

    assertCallsOnly("resilience4j:inRequest", "/dep/delayed");
  }

  @Test
  void aRouteIsWiredThroughTheGuardAndATesterHasCountsOfItsOwn() {
    TesterHeader tester = TesterHeader.parse("X-Tester=me");
    agent.keepTester(new TesterLease(tester, Duration.ofMinutes(10)));
    app.call("request", "Resilience4j.routed", "me");
    app.call("request", "Resilience4j.routed", "other");

    assertThat(app.target("resilience4j:routed").calls()).isEqualTo(2);
    assertThat(agent.seenBy(tester).targets("resilience4j:routed").get(0).calls()).isEqualTo(1);
    assertCallsOnly("resilience4j:routed", "/dep/inside");
    assertThat(agent.targets("route:GET /run/*").get(0).dependencies())
        .contains("resilience4j:routed");
  }

  @Test
  void aSentinelResourceIsATargetOnlyIfItHasARule() {
    run("Sentinel.early");

    assertThat(outcomes("sentinel:early")).isEqualTo("ok=1");
    assertThat(agent.targets("sentinel:/no/rule")).isEmpty();
    assertCallsOnly("sentinel:early", "/dep/entered");
    assertThat(settings("sentinel:early"))
        .containsEntry("rateLimited.value", "1000/s")
        .containsEntry("rateLimited.algorithm", "SLIDING_WINDOW");
  }

  @Test
  void theWorstOfAResourcesBreakersIsShown() {
    assertThat(run("Sentinel.open")).isEqualTo("[ok, DegradeException, DegradeException]");

    assertThat(outcomes("sentinel:down")).isEqualTo("ok=1 failed=1 open=2");
    BreakerStats breaker = app.target("sentinel:down").breaker();
    assertThat(breaker.state()).isEqualTo(BreakerState.OPEN);
    assertThat(breaker.failureRate()).isEqualTo(50);
    assertThat(breaker.openForMillis()).isBetween(1L, 3_600_000L);
    assertThat(settings("sentinel:down"))
        .containsEntry("circuitBreaker.failureRate", "30")
        .containsEntry("circuitBreaker.openFor", "1h")
        .containsEntry("circuitBreaker.2.slowCall", "10m")
        .containsEntry("circuitBreaker.2.slowRate", "70");
  }

  @Test
  void sentinelsTransitionsAreEvents() {
    run("Sentinel.recover");

    assertThat(events("sentinel:recovers"))
        .extracting(Event::type)
        .containsExactly(BREAKER_OPENED, BREAKER_HALF_OPENED, BREAKER_CLOSED);
  }

  @Test
  void flowRulesAreLimitersOrBulkheads() throws IOException {
    assertThat(run("Sentinel.limit")).isEqualTo("[FlowException, FlowException]");
    assertThat(run("Sentinel.fill")).isEqualTo("[ok, FlowException]");

    assertThat(outcomes("sentinel:closed")).isEqualTo("limited=2");
    assertThat(app.target("sentinel:paced").limiters())
        .containsExactly(new LimiterStats("2.5/s", "LEAKY_BUCKET", false, null, 0, 0));
    assertThat(settings("sentinel:closed")).containsEntry("rateLimited.value", "0/1s");
    assertThat(outcomes("sentinel:threads")).isEqualTo("ok=1 full=1");
    assertThat(app.target("sentinel:threads").bulkhead()).isEqualTo(new BulkheadStats(1, 1, 0));
    assertThat(metrics()).contains("sentinel:closed");
  }

  @Test
  void everyChangeIsRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> agent.addFault(FaultSpec.on("resilience4j:*").naturalError().build()))
        .withMessageContaining("a fault cannot work on resilience4j:*");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                agent.set(new SettingsChange("Sentinel:down", Map.of("timeout", "1s"), null, null)))
        .withMessageContaining("timeout cannot work on sentinel:down");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                agent.changeBreaker(
                    new BreakerChange("resilience4j:down", BreakerChange.Action.RESET, null)))
        .withMessageContaining("only reads");
  }

  @Test
  void anApplicationThatIsUndeployedIsNotKeptAlive() {
    assertThat(run("Resilience4j.redeploy")).isEqualTo("ran");

    await().atMost(Child.PATIENCE).until(() -> app.call("alive").equals("[false]"));
    assertThat(outcomes("resilience4j:redeployed")).isEqualTo("ok=1");
    assertThat(app.target("resilience4j:redeployed").breaker()).isNull();
  }

  @Test
  @Order(LAST - 1)
  void namesPastTheLimitShareARowAndTakeNoDependencysPlace() {
    run("Resilience4j.manyNames");

    assertThat(
            agent.targets("resilience4j:tenant-*").size()
                + app.target("resilience4j:(other)").calls())
        .isEqualTo(520);
    assertThat(agent.targets("http:*/dep/last").get(0).calls()).isEqualTo(1);
  }

  @Test
  @Order(LAST)
  void nothingHasGoneWrongAndADetachLeavesNothingBehind() {
    assertThat(agent.status().problems()).isEmpty();
    assertThat(agent.status().notHooked()).isEmpty();
    app.call("watchAgent");
    assertThat(app.call("alive")).endsWith("true]");

    assertThat(app.cli("detach", Long.toString(app.pid())).status()).isZero();
    assertThat(run("Resilience4j.early")).isEqualTo("204");
    assertThat(run("Sentinel.early")).isEqualTo("204");
    app.call("linkAnotherRecord");
    await().atMost(Child.PATIENCE).until(() -> app.call("alive").endsWith("false]"));
  }
}
