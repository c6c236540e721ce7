package dev.fusebox.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FailureCause.Kind;
import dev.fusebox.control.FailureStats;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Outcome;
import dev.fusebox.dashboard.why.Insight;
import dev.fusebox.dashboard.why.InstanceSnapshot;
import dev.fusebox.dashboard.why.Why;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WhyCallsFailTest {
  private static final long NOW = 1_000_000;
  private static final String STOCK = "http:stock/items/*";
  private static final FailureCause REFUSED =
      new FailureCause(Kind.CONNECTION_REFUSED, "java.net.ConnectException");

  @Test
  void aFailingDependencyIsNamedOnceWithAllThatItHurts() {
    List<Insight> insights =
        explain(
            failing("shop.Stock#count", REFUSED, STOCK),
            failing("route:GET /cart", FailureCause.status(500), STOCK),
            failing(STOCK, REFUSED, null));

    assertThat(insights)
        .containsExactly(
            new Insight(
                "dependencyFailing",
                Insight.Severity.CRITICAL,
                STOCK,
                null,
                "Connections are refused. That began 45 s ago. 6 of 6 calls failed in the last 10"
                    + " s. It hurts route:GET /cart, shop.Stock#count.",
                NOW - 45_000,
                List.of("route:GET /cart", "shop.Stock#count")));
  }

  @Test
  void soIsAMethodThatAFaultBreaks() {
    String query = "shop.Database#query";
    List<Insight> insights =
        explain(
            failing("shop.Orders#place", REFUSED, query),
            failing(query, REFUSED, null).injected(6),
            failing("route:GET /cart", REFUSED, query));

    assertThat(insights).extracting(Insight::target).containsExactly(query);
    assertThat(insights.get(0).sentence())
        .endsWith("fault hit 6 attempts. It hurts route:GET /cart, shop.Orders#place.");
  }

  @Test
  void aMethodThatTimedOutOnADependencyPassesTheBlameOn() {
    FailureCause timeout = new FailureCause(Kind.TIMEOUT, null);
    List<Insight> insights =
        explain(
            failing("route:GET /cart", timeout, "shop.Stock#count"),
            failing("shop.Stock#count", timeout, STOCK)
                .failing(new FailureStats(timeout, null, 1, NOW - 1_000, NOW, false)),
            failing(STOCK, timeout, null));

    assertThat(insights).extracting(Insight::target).containsExactly(STOCK);
    assertThat(insights.get(0).affected()).containsExactly("route:GET /cart", "shop.Stock#count");
  }

  @Test
  void everyKindOfFailureReadsDifferently() {
    assertThat(Kind.values())
        .extracting(
            kind -> explain(failing(STOCK, new FailureCause(kind, "500"), null)).get(0).sentence())
        .doesNotHaveDuplicates();
  }

  @Test
  void aRouteThatFailsByItselfIsNotBlamedOnAFailingDependency() {
    FailureCause bug = new FailureCause(Kind.EXCEPTION, "java.lang.NullPointerException");
    List<Insight> insights =
        explain(failing("route:GET /cart", bug, null), failing(STOCK, REFUSED, null));

    assertThat(insights).extracting(Insight::target).containsExactly(STOCK, "route:GET /cart");
    assertThat(insights.get(0).affected()).isEmpty();
    assertThat(insights.get(1).sentence())
        .startsWith("Calls fail with java.lang.NullPointerException.");
  }

  @Test
  void aRouteThatIsReadAloneNamesItsDependency() {
    assertThat(
            explain(failing("route:GET /cart", FailureCause.status(500), STOCK)).get(0).sentence())
        .startsWith("It answers 500 because of http:stock/items/*.");
  }

  @Test
  void slowFailuresStayExplainedUntilACallSucceeds() {
    FailureStats earlier = new FailureStats(REFUSED, null, 2, NOW - 55_000, NOW - 25_000, false);

    assertThat(explain(new SampleTarget(STOCK).failing(earlier)).get(0).sentence())
        .isEqualTo("Connections are refused. That began 55 s ago, and was last seen 25 s ago.");
    assertThat(explain(new SampleTarget(STOCK).failing(earlier).ok(1))).isEmpty();
  }

  @Test
  void aTestersFailuresDoNotDateAnOutage() {
    FailureStats injected =
        new FailureStats(FailureCause.status(503), null, 90, NOW - 600_000, NOW, true);
    FailureStats real = new FailureStats(REFUSED, null, 2, NOW - 5_000, NOW, false);

    assertThat(explain(new SampleTarget(STOCK).failing(injected).failing(real)).get(0).sentence())
        .isEqualTo("Connections are refused. That began 5 s ago.");
    assertThat(explain(new SampleTarget(STOCK).failing(injected)).get(0).sentence())
        .endsWith("Only testers' requests have met this.");
  }

  @Test
  void failuresOfAnAgentThatKeepsNoKindsAreStillMentioned() {
    assertThat(explain(new SampleTarget(STOCK).ok(1).with(Outcome.FAILED, 2)))
        .extracting(Insight::sentence)
        .containsExactly("2 of 3 calls failed in the last 10 s.");
  }

  private static SampleTarget failing(String name, FailureCause cause, String dependency) {
    return new SampleTarget(name)
        .with(Outcome.FAILED, 6)
        .failing(new FailureStats(cause, dependency, 20, NOW - 45_000, NOW, false));
  }

  private static List<Insight> explain(SampleTarget... targets) {
    Instance agent = new StubAgent().instance();
    return Why.explain(
        new InstanceSnapshot(
            NOW,
            agent.status(),
            List.of(),
            Arrays.stream(targets).map(SampleTarget::build).toList(),
            Map.of()),
        agent);
  }
}
