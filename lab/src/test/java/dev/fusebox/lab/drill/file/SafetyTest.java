package dev.fusebox.lab.drill.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.SettingsChange;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.DrillResult.Verdict;
import dev.fusebox.lab.drill.simulation.Flaw;
import dev.fusebox.lab.drill.simulation.Service;
import dev.fusebox.lab.drill.simulation.World;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SafetyTest {
  private static final String TWO_FAULTS =
      """
      settings: {'com.acme.Points#balance': {timeout: {value: 2s}}}
      phases:
        - {for: 30s, faults: {target: 'http:*', error: true}}
        - {for: 30s, faults: {target: 'http:*', delay: 1ms}, expect: {normal: 100%}}
      """;

  private final World world = new World();
  private final Service service = world.service("timeout.value=1s");

  private void assertNoVerdict(String yaml, String cause) {
    DrillResult result = world.play(Drills.withRequest(yaml));
    assertThat(result.verdict()).isEqualTo(Verdict.COULD_NOT_RUN);
    assertThat(result.conclusion()).contains(cause);
  }

  @Test
  void leasesAreShortAndRenewedForAsLongAsTheirPhase() {
    DrillResult result = world.play(Drills.withRequest(TWO_FAULTS));
    assertThat(service.agent.added).hasSize(2).allMatch(fault -> fault.lease().toSeconds() < 10);
    assertThat(result.phases().get(0).answers()).containsOnlyKeys("error");
    assertThat(result.verdict()).isEqualTo(Verdict.PASSED);
  }

  @Test
  void afterStopAllThePendingStepNeverFires() {
    world.after(29, service.agent::stopAll);
    assertNoVerdict(TWO_FAULTS, "Stop-all");
    world.sleep(TimeUnit.SECONDS.toNanos(3));
    assertThat(service.agent.added).hasSize(1);
    assertThat(service.agent.live("timeout.value")).isEmpty();
  }

  @Test
  void aStepThatRacesWithStopAllIsTakenBackAtOnce() {
    service.agent.beforeFault = service.agent::stopAll;
    assertNoVerdict(TWO_FAULTS, "Stop-all");
    assertThat(service.agent.faults()).isEmpty();
    assertThat(world.seconds()).isLessThan(1);
  }

  @Test
  void whatADrillCannotLiftLapsesWithinTenSeconds() {
    world.after(15, () -> service.agent.reachable = false);
    assertNoVerdict(TWO_FAULTS, "connection refused");
    assertThat(service.agent.faults()).hasSize(1);
    world.sleep(TimeUnit.SECONDS.toNanos(9));
    assertThat(service.agent.faults()).isEmpty();
    assertThat(service.agent.live("timeout.value")).isEmpty();
  }

  @Test
  void somebodysOwnLeaseOnASettingComesBack() {
    service.agent.set(
        new SettingsChange(
            Service.METHOD, Map.of("timeout.value", "7s"), Duration.ofMinutes(10), "mine"));
    world.play(Drills.withRequest(TWO_FAULTS));
    assertThat(service.agent.liveSettings())
        .singleElement()
        .satisfies(
            setting -> {
              assertThat(setting.value()).isEqualTo("7s");
              assertThat(setting.remainingMillis()).isBetween(530_000L, 540_000L);
            });
  }

  @Test
  void aFaultThatSomebodyRemovesEndsTheDrill() {
    world.after(5, () -> service.agent.removeFault(service.agent.faults().get(0).id()));
    assertNoVerdict(TWO_FAULTS, "removed the drill's fault");
  }

  @Test
  void anAgentThatStartsAgainEndsTheDrill() {
    world.after(5, () -> service.agent.startedAt++);
    assertNoVerdict(TWO_FAULTS, "started again");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "faults: {target: 'com.acme.Points#balanse', error: true}",
        "settings: {com.acme.Pionts: {timeout: 1s}}",
        "switches: {nosuch: false}"
      })
  void aConditionThatMatchesNothingNeverPasses(String condition) {
    assertNoVerdict(
        "phases: [{for: 1s, " + condition + ", expect: {normal: 100%}}]", "Nothing matched");
  }

  @Test
  void aFaultThatNoCallMeetsNeverPasses() {
    service.with(Flaw.TARGET_NOT_ON_PATH);
    assertNoVerdict(
        "phases: [{for: 1s, faults: {target: 'http:*', error: true}, expect: {normal: 100%}}]",
        "injected nothing");
  }

  @Test
  void aDrillThatSeesNoTrafficNeverPasses() {
    assertNoVerdict(
        "phases: [{for: 1s, rate: 0, expect: {target: 'http:*', sent: 0}}]", "no traffic");
  }

  @Test
  void aReadyMadeDrillWhoseRequestMissesTheTargetNeverPasses() {
    World other = new World();
    other
        .service("circuitBreaker.probes=1", "fallback.value=none", "rateLimited.value=100/s")
        .with(Flaw.TARGET_NOT_ON_PATH);
    assertThat(List.of("breaker", "limiter", "fallback"))
        .allSatisfy(kind -> assertThat(other.drill(kind).conclusion()).contains("saw no traffic"));
  }

  @Test
  void aGeneratorThatFallsBehindGivesNoVerdict() {
    world.lag = () -> 150_000_000;
    assertNoVerdict("phases: [{for: 1s, expect: {normal: 100%}}]", "fell behind");
  }
}
