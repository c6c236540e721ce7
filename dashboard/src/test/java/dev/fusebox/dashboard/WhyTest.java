package dev.fusebox.dashboard;

import static dev.fusebox.dashboard.StubAgent.TARGET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.dashboard.why.Insight;
import dev.fusebox.dashboard.why.InstanceSnapshot;
import dev.fusebox.dashboard.why.Why;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class WhyTest {
  private final StubAgent agent = new StubAgent();
  private final SampleTarget target = new SampleTarget(TARGET);

  @Test
  void aHealthyTargetNeedsNoExplanation() {
    assertThat(
            sentences(
                target
                    .ok(3)
                    .breaker(BreakerState.CLOSED, 3, 0)
                    .limit("10/s", "FIXED_WINDOW", false)
                    .calling("http:a:1/", "redis:b:1")))
        .isEmpty();
  }

  @Test
  void aBreakerThatLacksCallsSaysHowMany() {
    assertThat(sentences(target.with(Outcome.FAILED, 3).breaker(BreakerState.CLOSED, 3, 100)))
        .containsExactly(
            "The breaker is closed because only 3 of the 10 calls it needs have come.");
  }

  @Test
  void anOpenBreakerSaysWhenItProbesAndComesFirst() {
    assertThat(sentences(target.ok(10).retries(2).breaker(BreakerState.OPEN, 10, 100)))
        .hasSize(2)
        .first()
        .asString()
        .endsWith("probes through in 4 s.");
  }

  @Test
  void amplificationLeavesOutRefusedCalls() {
    assertThat(sentences(target.with(Outcome.FAILED, 100).with(Outcome.OPEN, 900).retries(170)))
        .singleElement()
        .asString()
        .startsWith("Retries are multiplying the load by 2.7:");
  }

  @Test
  void aFallbackOnTheFailedDependencyIsFlagged() {
    assertThat(sentences(target.calling("http:points:80/p", "http:points:80/p")))
        .singleElement()
        .asString()
        .startsWith("The fallback calls http:points:80/p");
  }

  @Test
  void aSharedLimitWithNoRedisSaysThatItIsLocal() {
    assertThat(sentences(target.limit("5/s", "TOKEN_BUCKET", true)))
        .singleElement()
        .asString()
        .contains("no Redis is configured");
  }

  @Test
  void aFaultSaysWhyItHasHitNothing() {
    FaultSpec misspelt = FaultSpec.on("com.acme.Orders#fnid").hang(true).build();
    agent.answer(
        "faults",
        List.of(
            new Fault("f0", misspelt, 0, List.of(), 0, 1, null, List.of()),
            StubAgent.fault(FaultSpec.on(TARGET).hang(true).build(), 0)));
    assertThat(sentences(target.with(Outcome.OPEN, 5)))
        .containsExactly(
            "The fault on com.acme.Orders#fnid has matched nothing: no target has such a name yet.",
            "The fault on "
                + TARGET
                + " has hit nothing, because guards refuse every call before it reaches the fault.");
  }

  @Test
  void aFixedWindowIsFlaggedOnlyWhenTwoWindowsMeet() {
    target.ok(20).limit("10/s", "FIXED_WINDOW", false);
    agent.answer("history", burstsAt(1_000, 2_000));
    assertThat(sentences(target)).isEmpty();
    agent.answer("history", burstsAt(1_900, 2_000));
    assertThat(sentences(target))
        .singleElement()
        .asString()
        .startsWith("This fixed window let 2 times its rate through at its edge");
  }

  @Test
  void callsFromBeforeALimitWasLoweredAreNoEdge() {
    agent.answer("history", burstsAt(1_900, 2_000));

    assertThat(sentences(target.ok(20).limit("2/s", "FIXED_WINDOW", false))).isEmpty();
  }

  @Test
  void failuresThatWereInjectedAreSaidToBe() {
    assertThat(sentences(target.with(Outcome.FAILED, 7).injected(7)))
        .containsExactly("An injected fault hit 7 attempts in the last 10 s.");
  }

  @Test
  void instancesThatDisagreeOnALimitAreNamed() {
    agent.answer("targets", List.of(target.limit("10/s", "TOKEN_BUCKET", false).build()));
    StubAgent other =
        new StubAgent()
            .answer("targets", List.of(target.limit("20/s", "TOKEN_BUCKET", false).build()));
    try (Fleet fleet =
        Fleet.of(new TreeMap<>(Map.of("a", agent.instance(), "b", other.instance())))) {
      assertThat(sentences(fleet))
          .containsExactly("These instances disagree on the limit: 10/s on a; 20/s on b.");
    }
  }

  private static History burstsAt(long... times) {
    return new History(
        Arrays.stream(times)
            .mapToObj(
                time ->
                    new History.Step(
                        time, Outcomes.NONE, 0, 0, 0, 10, 10, null, EncodedHistogram.EMPTY))
            .toList(),
        List.of());
  }

  private List<String> sentences(SampleTarget figures) {
    return sentences(agent.answer("targets", List.of(figures.build())).instance());
  }

  private static List<String> sentences(Instance instance) {
    return Why.explain(InstanceSnapshot.of(instance, "*"), instance).stream()
        .map(Insight::sentence)
        .toList();
  }
}
