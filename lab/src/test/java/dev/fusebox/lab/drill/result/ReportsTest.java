package dev.fusebox.lab.drill.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.lab.drill.DrillOrder;
import dev.fusebox.lab.drill.simulation.Flaw;
import dev.fusebox.lab.drill.simulation.Service;
import dev.fusebox.lab.drill.simulation.World;
import dev.fusebox.lab.report.LineChart;
import dev.fusebox.lab.report.render.MarkdownReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;

class ReportsTest {
  @TempDir Path folder;

  static DrillResult fallbackDrill(Flaw... flaws) {
    World world = new World();
    Service service = world.service("fallback.value=none");
    Arrays.stream(flaws).forEach(service::with);
    return world.play(
        new DrillOrder(
                "fallback",
                Service.METHOD,
                List.of("http://me:s3cret@localhost:1/points?key=s3cret"),
                null,
                Map.of("X-Key", "s3cret"),
                "password=s3cret",
                null,
                null)
            .script());
  }

  static DrillResult named(String name, DrillResult r) {
    return new DrillResult(
        r.version(),
        r.kind(),
        name,
        r.verdict(),
        r.conclusion(),
        r.startedAt(),
        r.seconds(),
        r.scenario(),
        r.criteria(),
        r.measurements(),
        r.phases(),
        r.timeline(),
        r.knee());
  }

  private String written(DrillResult result, String file) throws IOException {
    ReportFiles.write(result, DrillReport.of(result, null), folder);
    return Files.readString(folder.resolve(file));
  }

  private Element suite(DrillResult result) throws Exception {
    written(result, ReportFiles.JUNIT);
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(folder.resolve(ReportFiles.JUNIT).toFile())
        .getDocumentElement();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {ReportFiles.HTML, ReportFiles.MARKDOWN, ReportFiles.JSON, ReportFiles.JUNIT})
  void everyFormGivesTheCauseAndNoSecret(String file) throws IOException {
    assertThat(written(fallbackDrill(Flaw.SLOW_FALLBACK), file))
        .contains("The fallback itself takes", "What it waits for")
        .doesNotContain("s3cret");
  }

  @Test
  void theDocumentHasItsFourPartsAndATimeline() throws IOException {
    assertThat(written(named("<script>x", fallbackDrill()), ReportFiles.HTML))
        .containsSubsequence(
            "Scenario",
            "Criteria",
            "Measurements",
            "<svg",
            "under the fault",
            "Retries",
            "Conclusion")
        .doesNotContain("<script>x");
  }

  @Test
  void junitXmlHasATestForEachCriterionWhateverTheName() throws Exception {
    Element suite = suite(named("a \"<b>\" \u0007&", fallbackDrill(Flaw.SLOW_FALLBACK)));
    assertThat(suite.getAttribute("name")).isEqualTo("a \"<b>\" &");
    assertThat(suite.getElementsByTagName("testcase").getLength()).isEqualTo(7);
    assertThat(suite.getElementsByTagName("failure").getLength()).isEqualTo(1);
  }

  @Test
  void aDrillThatCouldNotRunIsAnErrorInJunitXml() throws Exception {
    assertThat(
            suite(fallbackDrill(Flaw.TARGET_NOT_ON_PATH)).getElementsByTagName("error").getLength())
        .isEqualTo(1);
  }

  @Test
  void aRunIsComparedWithAnEarlierOneReadBackFromItsJson() throws IOException {
    DrillResult earlier = fallbackDrill();
    written(earlier, ReportFiles.JSON);
    assertThat(ReportFiles.read(folder)).isEqualTo(earlier);
    assertThat(
            MarkdownReport.render(
                DrillReport.of(fallbackDrill(Flaw.SLOW_FALLBACK), ReportFiles.read(folder))))
        .containsSubsequence("Compared with", "worse", "newly failed", "p99 under the fault");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"version\": 2} | newer Fusebox",
        "{\"version\": 1} | not the JSON report",
        "<html> | cannot be read"
      })
  void whatIsNotAnEarlierReportIsRefused(String text, String message) throws IOException {
    Path file = Files.writeString(folder.resolve("earlier.json"), text);
    assertThatThrownBy(() -> ReportFiles.read(file))
        .hasMessageContaining("earlier.json")
        .hasMessageContaining(message);
  }

  @Test
  void nothingIsDrawnAsSentUnderABreakerThatTheVerdictFoundSilent() {
    World world = new World();
    world.service("circuitBreaker.enabled=true");
    DrillResult result =
        world.play(
            new DrillOrder(
                    "breaker",
                    Service.METHOD,
                    List.of("http://localhost:1/points"),
                    null,
                    null,
                    null,
                    null,
                    null)
                .script());
    LineChart traffic = DrillCharts.of(result).get(2);
    List<LineChart.Band> open =
        traffic.bands().stream().filter(band -> band.label().equals("breaker open")).toList();
    List<LineChart.Point> sent = traffic.series().get(1).points();

    assertThat(result.verdict()).isEqualTo(DrillResult.Verdict.PASSED);
    assertThat(sent)
        .filteredOn(
            point ->
                open.stream()
                    .anyMatch(b -> b.from() + 1e-6 < point.x() && point.x() < b.to() - 1e-6))
        .isNotEmpty()
        .allMatch(point -> point.y() == 0);
    assertThat(result.phases())
        .as("every phase is drawn, however short")
        .filteredOn(phase -> phase.name().equals("failing"))
        .isNotEmpty()
        .allMatch(
            phase ->
                sent.stream()
                    .anyMatch(
                        p -> phase.start() <= p.x() && p.x() <= phase.start() + phase.seconds()));
  }

  @Test
  void theTimelineShowsNoEffectBeforeItsFault() {
    DrillResult result = fallbackDrill();
    double fault =
        result.phases().stream()
            .filter(phase -> !phase.conditions().isEmpty())
            .findFirst()
            .orElseThrow()
            .start();
    List<LineChart.Point> degraded = DrillCharts.of(result).get(0).series().get(1).points();
    assertThat(degraded)
        .filteredOn(point -> point.x() > fault - 0.15 && point.x() <= fault)
        .extracting(point -> point.y() > 0)
        .containsSubsequence(false, true);
  }
}
