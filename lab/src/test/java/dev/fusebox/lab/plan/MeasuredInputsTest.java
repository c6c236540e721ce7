package dev.fusebox.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fusebox.control.EncodedHistogram;
import dev.fusebox.control.History;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.drill.result.DrillReport;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.drill.result.ReportFiles;
import dev.fusebox.lab.drill.simulation.World;
import dev.fusebox.lab.plan.input.KneeReport;
import dev.fusebox.lab.plan.input.LiveTraffic;
import dev.fusebox.lab.plan.input.MeasuredInput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeasuredInputsTest {
  @TempDir Path folder;

  @Test
  void aKneeReportReplacesTheSafeRateAndIsMarkedAsMeasured() throws IOException {
    World world = new World();
    IntStream.range(0, 2).forEach(i -> world.service("rateLimited.value=10/s"));
    write(world.drill("knee", "rate=900/s", "maxRate=900/s", "for=1s"));
    CapacityPlan plan = measured(KneeReport.safeRate(folder));

    assertThat(Plans.at(plan, "normal.capacity")).isEqualTo("5400");
    assertThat(Plans.text(plan))
        .contains(
            "| fleet.safeRate | 450/s | measured | knee drill that never reached the knee",
            "| traffic.peak | 4,000/s | assumed |");
  }

  @ParameterizedTest
  @CsvSource({"limiter, for=1s, not the JSON report", "knee, p99=1ms, measured no safe rate"})
  void aReportWithNoSafeRateIsRefused(String drill, String option, String why) throws IOException {
    World world = new World();
    world.service("rateLimited.value=10/s");
    write(world.drill(drill, option));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> KneeReport.safeRate(folder))
        .withMessageContaining(why);
  }

  @ParameterizedTest
  @CsvSource({"1, 4400", "25, 5000"})
  void measuredRetriesRaiseThePlannedAmplificationAndNeverLowerIt(long retries, String demand) {
    MeasuredInput seen =
        LiveTraffic.amplification(List.of(steps(0, 10, 100, retries))).orElseThrow();
    assertThat(Plans.at(measured(seen), "failure.demand")).isEqualTo(demand);
  }

  @Test
  void thePeakIsTheBusiestTenSecondsAndNotTheBusiestOne() {
    List<History.Step> steps = new ArrayList<>(steps(0, 30, 100, 0));
    steps.addAll(steps(40, 1, 900, 0));

    assertThat(Plans.at(measured(LiveTraffic.peak(steps)), "normal.demand")).isEqualTo("100");
  }

  @Test
  void retryAmplificationIsTheWorstSeenAndCalmMeasuresNothing() {
    List<History.Step> calm = steps(0, 60, 100, 0);
    List<History.Step> storm =
        Stream.concat(calm.stream(), steps(60, 10, 100, 25).stream()).toList();

    assertThat(LiveTraffic.amplification(List.of(calm))).isEmpty();
    assertThat(LiveTraffic.amplification(List.of(calm, storm)))
        .map(MeasuredInput::value)
        .contains("1.25");
  }

  @Test
  void measuredAccessesScaleReadsAndWritesAndColdCachesStillCount() {
    CapacityPlan plan =
        measured(LiveTraffic.accesses(steps(0, 5, 100, 0), steps(0, 5, 78, 0)).orElseThrow());

    assertThat(Plans.at(plan, "normal.databaseTotal")).isEqualTo("3120");
    assertThat(Plans.at(plan, "failure.databaseReads")).isEqualTo("6336");
  }

  private void write(DrillResult result) throws IOException {
    ReportFiles.write(result, DrillReport.of(result, null), folder);
  }

  private static CapacityPlan measured(MeasuredInput measurement) {
    return CapacityPlan.of(YamlNode.read(Plans.EXAMPLE), List.of(measurement), null, List.of());
  }

  private static List<History.Step> steps(int from, int seconds, long calls, long retries) {
    Outcomes outcomes = new Outcomes(calls, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    long attempts = calls + retries;
    return IntStream.range(from, from + seconds)
        .mapToObj(
            i ->
                new History.Step(
                    i * 1000L,
                    outcomes,
                    0,
                    retries,
                    0,
                    attempts,
                    attempts,
                    null,
                    EncodedHistogram.EMPTY))
        .toList();
  }
}
