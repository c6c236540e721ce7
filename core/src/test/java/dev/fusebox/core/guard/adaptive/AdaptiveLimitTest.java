package dev.fusebox.core.guard.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.LimitReason;
import dev.fusebox.core.guard.adaptive.Simulation.Phase;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The limit in a seeded simulation. Times are in calls: 800 are 20 s for calls of 25 ms. */
class AdaptiveLimitTest {
  private static final long MILLI = 1_000_000;

  private record Run(Phase light, Phase overload, Phase fewerWorkers, Phase after) {
    static Run of(Simulation service) {
      int workers = service.workers;
      Phase light = service.run(workers / 2.0, 200);
      Phase overload = service.run(2 * workers, 800);
      service.workers = Math.round(workers / 3f);
      Phase fewerWorkers = service.run(2 * workers, 480);
      service.workers = workers;
      return new Run(light, overload, fewerWorkers, service.run(workers / 2.0, 400));
    }
  }

  private static Simulation warm(int workers) {
    Simulation service = new Simulation(workers, 25, 1);
    service.run(workers / 2.0, 200);
    return service;
  }

  /** The figure of the run that is worse than so large a share of the others. */
  private static double worst(List<Run> runs, double share, ToDoubleFunction<Run> figure) {
    return runs.stream().mapToDouble(figure).sorted().toArray()[(int) (share * (runs.size() - 1))];
  }

  /** With few workers 1% is a handful of calls, so chance decides some runs. */
  @ParameterizedTest
  @CsvSource({
    "4, 1, 20, 0.8", "4, 25, 20, 0.8", "4, 1000, 20, 0.8",
    "12, 1, 10, 1", "12, 25, 10, 1", "12, 1000, 10, 1",
    "200, 1, 1, 1", "200, 25, 1, 1", "200, 1000, 1, 1"
  })
  void itKeepsGoodputHighAndLatencyLowThroughAnOverloadAndALossOfWorkers(
      int workers, double callMillis, int seeds, double shareOfRuns) {
    List<Run> runs =
        LongStream.range(0, seeds)
            .mapToObj(seed -> Run.of(new Simulation(workers, callMillis, seed)))
            .toList();

    assertThat(runs)
        .allSatisfy(
            run -> {
              assertThat(run.light().refused()).isLessThan(0.01);
              assertThat(run.overload().goodput()).isGreaterThan(0.9);
              assertThat(run.overload().p99()).isLessThan(3 * run.light().p99());
              assertThat(run.fewerWorkers().goodput()).isGreaterThan(0.9);
            });
    assertThat(worst(runs, shareOfRuns, run -> run.fewerWorkers().p99() / run.light().p99()))
        .isLessThan(3);
    assertThat(worst(runs, shareOfRuns, run -> run.after().refused())).isLessThan(0.01);
  }

  @ParameterizedTest
  @CsvSource({"4, 0.5", "12, 0.5", "12, 0.9", "60, 0.9"})
  void criticalCallsPassWhileLesserOnesTakeTheLoss(int workers, double othersMayUse) {
    Simulation service = warm(workers);
    service.criticalShare = 0.25;
    service.othersMayUse = othersMayUse;

    Phase overload = service.run(2 * workers, 800);

    assertThat(overload.criticalRefused()).isLessThan(0.01);
    assertThat(overload.goodput()).isGreaterThan(0.9);
    assertThat(overload.p99()).isLessThan(3 * 1.4);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 0.9})
  void criticalCallsStillPassWhenTheyNeedMostOfTheWorkersThatAreLeft(double othersMayUse) {
    for (int seed = 0; seed < 10; seed++) {
      Simulation service = new Simulation(12, 25, seed);
      service.criticalShare = 0.1;
      service.othersMayUse = othersMayUse;

      assertThat(Run.of(service).fewerWorkers().criticalRefused()).isLessThan(0.01);
    }
  }

  @Test
  void theLimitDoesNotClimbUnderALightLoad() {
    Simulation service = warm(12);

    service.run(6, 20_000);

    assertThat(service.limit.limit()).isBetween(AdaptiveLimit.RESTING_LIMIT, 50);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.05, 0.5, 0.8})
  void aHealthyServiceIsNeverProbed(double load) {
    Simulation service = warm(12);

    assertThat(service.run(12 * load, 4_000).refused()).isZero();
  }

  @Test
  void callsThatAllTimeOutDoNotLookHealthy() {
    Simulation service = new Simulation(1_000, 25, 1);
    service.timeout = 0.5;

    service.run(50, 100);
    assertThat(service.limit.limit()).isEqualTo(1);
    assertThat(service.limit.reason()).isEqualTo(LimitReason.TIMEOUTS);

    service.timeout = 10;
    service.run(50, 100);
    assertThat(service.run(50, 100).refused()).isLessThan(0.01);
  }

  @Test
  void someTimeoutsThatLoadDoesNotCauseAreNoReasonToRefuse() {
    Simulation service = new Simulation(1_000, 25, 1);
    service.timeout = 1.25;

    assertThat(service.run(20, 2_000).refused()).isLessThan(0.01);
  }

  @Test
  void quickFailuresAndRefusalsDoNotLowerTheBaseline() {
    AdaptiveLimit limit = new AdaptiveLimit(100, 0);
    for (long now = 0; now < 10_000 * MILLI; now += 5 * MILLI) {
      limit.answered(25 * MILLI, 5, now);
      limit.failed(MILLI / 100, 5, now + 1);
      limit.refused(now + 2);
    }

    assertThat(limit.baselineNanos()).isBetween(24.9 * MILLI, 25.1 * MILLI);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMixOfFastAndSlowCallsDoesNotPinTheLimitLow(boolean twoKinds) {
    Simulation service = new Simulation(60, 25, 1);
    service.serviceTime = twoKinds ? Simulation.MIXED : Simulation.EXPONENTIAL;

    Run run = Run.of(service);

    assertThat(run.light().refused()).isLessThan(0.01);
    assertThat(run.overload().throughput()).isGreaterThan(0.9);
    assertThat(run.fewerWorkers().throughput()).isGreaterThan(0.9);
    assertThat(run.fewerWorkers().p99()).isLessThan(3 * run.light().p99());
    assertThat(run.after().refused()).isLessThan(0.01);
  }

  @Test
  void aBaselineThatWasLearntDuringAnOverloadIsLearntAgain() {
    Simulation service = new Simulation(12, 25, 1);
    service.preload(100);

    service.run(24, 1_200);
    Phase later = service.run(24, 400);

    assertThat(later.goodput()).isGreaterThan(0.9);
    assertThat(later.mean()).isLessThan(1.5);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 6, 12, 24})
  void anOverloadIsMetEvenIfItComesWhileTheBaselineIsBeingLearnt(int after) {
    Simulation service = new Simulation(12, 25, 1);
    service.run(3, after);
    service.run(6, after);

    service.run(24, 30);
    Phase later = service.run(24, 400);

    assertThat(later.goodput()).isGreaterThan(0.9);
    assertThat(later.p99()).isLessThan(3 * 1.4);
  }

  @Test
  void anOverloadThatGrowsSlowlyDoesNotBecomeTheBaseline() {
    Simulation service = warm(12);
    for (int percent = 50; percent < 150; percent++) {
      service.run(12 * percent / 100.0, 40);
    }

    assertThat(service.run(18, 400).mean()).isLessThan(1.5);
  }

  @ParameterizedTest
  @ValueSource(doubles = {2, 4, 20})
  void aServiceThatIsSlowerButNotOverloadedIsNotThrottled(double times) {
    Simulation service = warm(12);
    service.workers = 10_000;
    service.serviceTime = random -> times * Simulation.EVEN.applyAsDouble(random);

    service.run(6, 15 * times);

    assertThat(service.run(6, 1_000).refused()).isLessThan(0.01);
  }

  @Test
  void aServiceThatIsBothSlowerAndOverloadedIsHeldToItsCapacity() {
    Simulation service = new Simulation(4, 25, 1);
    service.serviceTime = random -> 0.001;
    service.run(2, 200);
    service.serviceTime = Simulation.EVEN;

    service.run(8, 150);
    Phase later = service.run(8, 400);

    assertThat(later.goodput()).isGreaterThan(0.9);
    assertThat(later.mean()).isLessThan(1.5);
  }

  @Test
  void aServiceThatHasBecomeFasterIsHeldToItsNewSpeed() {
    Simulation service = warm(12);
    service.run(24, 200);
    service.serviceTime = random -> Simulation.EVEN.applyAsDouble(random) / 4;

    service.run(96, 300);

    assertThat(service.run(96, 100).mean()).isLessThan(1.5 / 4);
  }

  @Test
  void callsThatNeverEndDoNotHoldTheLimitDownForEver() {
    AdaptiveLimit limit = timedOutToOne();

    for (long now = 2_000 * MILLI; now < 7_000 * MILLI; now += 100 * MILLI) {
      limit.refused(now);
    }

    assertThat(limit.limit()).isBetween(4, 7);
    assertThat(limit.reason()).isEqualTo(LimitReason.STALLED);
  }

  @Test
  void anOverloadIsForgottenAfterALongSilence() {
    AdaptiveLimit limit = timedOutToOne();

    limit.idle(5_000 * MILLI);
    assertThat(limit.limit()).isEqualTo(1);
    limit.idle(15_000 * MILLI);
    assertThat(limit.limit()).isEqualTo(AdaptiveLimit.RESTING_LIMIT);
  }

  private static AdaptiveLimit timedOutToOne() {
    AdaptiveLimit limit = new AdaptiveLimit(100, 0);
    for (long now = 0; now < 2_000 * MILLI; now += 10 * MILLI) {
      limit.timedOut(10 * MILLI, limit.limit(), now);
    }
    return limit;
  }
}
