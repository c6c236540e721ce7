package dev.fusebox.lab.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.fusebox.control.Json;
import dev.fusebox.lab.plan.model.Plan;
import dev.fusebox.lab.report.Section;
import dev.fusebox.lab.report.render.TerminalReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanFileTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "traffic.peak=240000/m",
        "traffic.peak=4k/s",
        "traffic.peak=4,000 / SEC",
        "Traffic.CACHE_HIT=95 %",
        "traffic.reads=0.9",
        "storage.recordSize=1.024kB",
        "storage.recordSize=1024 bytes",
        "storage.recordsPerDay=20M",
        "storage.recordsPerDay=2.0e7",
        "storage.retention=720h",
        "failure.retryAmplification=1.1x",
        "background.catch-up.app=400/s"
      })
  void anotherSpellingGivesTheSameFigures(String spelling) {
    assertThat(Plans.example(spelling).json().get("arithmetic"))
        .isEqualTo(Plans.example().json().get("arithmetic"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      fleet.zones=0                      | above zero
      fleet.zones=2.5                    | whole number
      fleet.reserve=100%                 | less than 100%
      fleet.reserve=20                   | has no unit
      fleet.safeRate=500                 | not a rate
      fleet.safeRat=500/s                | did you mean 'safeRate'
      traffic.peak=-1/s                  | negative
      traffic.cacheHit=101%              | more than 100%
      failure.zonesLost=3                | less than fleet.zones
      failure.retryAmplification=0.9     | at least 1
      failure.retryAmplification=1,100   | not a number
      failure.shed=31%                   | traffic.notCritical
      storage.recordSize=1024            | not a size
      storage.retention=30               | has no unit
      background.rebiuld=                | did you mean 'rebuild'
      targets.critical=jdbc:*            | guards go on methods
      version=2                          | newer Fusebox
      """)
  void impossibleInputIsAnErrorThatNamesTheKey(String assignment, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Plans.example(assignment))
        .withMessageContaining(assignment.substring(0, assignment.indexOf('=')) + ": ")
        .withMessageContaining(why);
  }

  @Test
  void aMistakeInAScenarioNamesItsLine() {
    assertThatThrownBy(
            () -> Plans.of(Plans.SMALLEST + "scenarios:\n  x: {failure: {zonesLost: 2}}"))
        .hasMessageStartingWith("plan.yaml:4: scenarios.x.failure.zonesLost:");
  }

  @Test
  void whatTheFileLeavesOutIsLeftOut() {
    CapacityPlan plan = Plans.of(Plans.SMALLEST);

    assertThat(plan.holds()).isTrue();
    assertThat(plan.report().sections())
        .map(Section::title)
        .containsExactly(
            "Layers",
            "Load",
            "Instances and connections",
            "Inputs",
            "Overload runbook",
            "Fusebox settings");
    assertThat(plan.json().fieldNames())
        .toIterable()
        .doesNotContain("failure", "storage", "autoscaling");
    assertThat(plan.json().get("normal").has("databaseTotal")).isFalse();
  }

  @Test
  void noInstanceIsAddedByARoundingError() {
    // In doubles, 3000 * 1.1 / 110 is a little over 30.
    CapacityPlan plan =
        Plans.of(
            Plans.SMALLEST,
            "traffic.peak=3000/s",
            "failure.retryAmplification=1.1",
            "fleet.safeRate=110/s");
    CapacityPlan thirds = Plans.of(Plans.SMALLEST, "traffic.peak=200/m", "fleet.safeRate=100/m");

    assertThat(Plans.at(plan, "required.survivors")).isEqualTo("30");
    assertThat(Plans.at(thirds, "required.survivors")).isEqualTo("2");
    assertThat(thirds.holds()).isTrue();
  }

  @Test
  void withNoShareGivenItFindsTheLeastToShed() {
    assertThat(Plans.of(Plans.SMALLEST, "traffic.peak=300/s").waysOut)
        .map(Alternative::name)
        .containsExactly("Add instances, to 4", "Shed 34%");
  }

  @Test
  void theSchemaTakesTheExampleAndKnowsEveryInput() throws IOException {
    String text = Files.readString(Path.of("../schemas/plan.schema.json"));
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(text);
    CapacityPlan everything =
        Plans.example(
            "traffic.hottestInstance=9%",
            "traffic.accessesPerRequest=1",
            "fleet.reserveOnTop=true",
            "failure.jobsOneAtATime=true");

    assertThat(schema.validate(Files.readString(Plans.EXAMPLE), InputFormat.YAML)).isEmpty();
    assertThat(schema.validate(Plans.SMALLEST.replace("150/s", "150"), InputFormat.YAML))
        .isNotEmpty();
    for (Plan.Input input : everything.assessment.plan.inputs()) {
      String pointer =
          ("." + input.key()).replaceFirst("(background)\\.\\w+", "$1/additionalProperties");
      assertThat(Json.mapper().readTree(text).at(pointer.replace(".", "/properties/")).isObject())
          .as(input.key())
          .isTrue();
    }
  }

  @Test
  void theReportOfAPlanThatDoesNotHoldLeadsWithAWayOutThatDoes() {
    CapacityPlan plan =
        Plans.of(
            Plans.SMALLEST + "database: {safeRate: 200/s}\nbackground: {export: {database: 99/s}}");

    assertThat(plan.report().verdict().summary())
        .startsWith("What to do: Shed 33%. The first layer");
  }

  @Test
  void aJobsNameStaysOneWordInTheFlagsOfAWayOut() {
    CapacityPlan plan =
        Plans.of(
            Plans.SMALLEST
                + "database: {safeRate: 200/s}\nbackground: {Ann's job: {database: 99/s}}");
    assertThat(TerminalReport.render(plan.report(), false))
        .contains("--set 'background.Ann'\\''s job.paused=true'");
  }
}
