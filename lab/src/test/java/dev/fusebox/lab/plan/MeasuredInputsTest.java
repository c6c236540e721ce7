package dev.fusebox.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fusebox.control.Distribution;
import dev.fusebox.control.History;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.yaml.YamlNode;
import java.io.IOException;
import java.nio.file.Files;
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
    Files.writeString(
        folder.resolve("report.json"),
        """
        {"version": 1, "kind": "knee", "verdict": "passed",
         "knee": {"found": true, "instances": 2, "safeRate": 900.0, "safeRatePerInstance": 450.0}}
        """);

    CapacityPlan plan = measured(KneeReport.safeRate(folder));

    assertThat(Plans.at(plan, "normal.capacity")).isEqualTo("5400");
    assertThat(Plans.text(plan))
        .contains(
            "| fleet.safeRate | 450/s | measured | knee drill |",
            "| traffic.peak | 4,000/s | assumed |");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"version": 1, "kind": "breaker"}                        | not the JSON report
      {"version": 1, "kind": "knee", "verdict": "couldNotRun"} | measured no safe rate
      {"version": 2, "kind": "knee"}                           | newer Fusebox
      <html>                                                   | cannot be read as JSON
      """)
  void anyOtherReportIsRefused(String json, String why) throws IOException {
    Path file = Files.writeString(folder.resolve("other.json"), json);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> KneeReport.safeRate(file))
        .withMessageContaining(why);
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
        .map(Measurement::value)
        .contains("1.25");
  }

  @Test
  void measuredAccessesScaleReadsAndWritesAndColdCachesStillCount() {
    CapacityPlan plan =
        measured(LiveTraffic.accesses(steps(0, 5, 100, 0), steps(0, 5, 78, 0)).orElseThrow());

    assertThat(Plans.at(plan, "normal.databaseTotal")).isEqualTo("3120");
    assertThat(Plans.at(plan, "failure.databaseReads")).isEqualTo("6336");
  }

  private static CapacityPlan measured(Measurement measurement) {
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
                    Distribution.EMPTY))
        .toList();
  }
}
