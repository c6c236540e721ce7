package dev.fusebox.tests.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Json;
import dev.fusebox.control.Setting;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.SampleShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanIT {
  private static final String EXAMPLE = Build.root().resolve("plans/zone-loss.yaml").toString();

  @TempDir Path folder;

  @Test
  void exitsOneWhenThePlanFailsAndWritesEveryForm() {
    Cli.Result result =
        Cli.finish(
            Cli.command(folder, "plan", EXAMPLE, "--out", folder.toString()).env("LC_ALL", "C"));

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).contains("4,000/s × 1.1", "THE PLAN DOES NOT HOLD");
    assertThat(folder.toFile().list())
        .contains(
            "capacity-report.html",
            "capacity-report.md",
            "capacity-report.json",
            "capacity-settings.yaml");
  }

  @Test
  void exitsTwoForImpossibleInput() {
    Cli.Result result = Cli.run("plan", EXAMPLE, "--set", "failure.zonesLost=3");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).startsWith("fusebox: --set: failure.zonesLost: must be less");
  }

  @Test
  void itsSettingsLoadIntoAnAgentWhoseTrafficItThenMeasures() throws IOException {
    Path plan =
        Files.writeString(
            folder.resolve("plan.yaml"),
            """
            fleet: {zones: 2, instancesPerZone: 1, safeRate: 1000/s, connectionsPerInstance: 7}
            traffic: {peak: 10/s}
            failure: {zonesLost: 1, retryAmplification: 1.1}
            background: {reports: {app: 1/s}}
            targets:
              critical: com.example.shop.Orders#checkout
              notCritical: com.example.shop.Catalog#search
              retried: com.example.shop.Inventory#stock
              database: com.example.shop.Database#query
              background: com.example.shop.Orders#report
            """);
    Cli.Result settings = Cli.run("plan", plan.toString(), "--settings");
    assertThat(settings.status()).isZero();
    Path config = Files.writeString(folder.resolve("fusebox.yaml"), settings.out());

    try (SampleShop shop = SampleShop.start(jvm -> jvm.option("config", config))) {
      for (int i = 0; i < 10; i++) {
        assertThat(shop.get("/checkout").statusCode()).isEqualTo(200);
      }
      assertThat(shop.instance().status().problems()).isEmpty();
      assertThat(shop.instance().settings("com.example.shop.*"))
          .map(PlanIT::assignment)
          .contains(
              "rateLimited.value=700/s",
              "retry.budget=10",
              "bulkhead.value=7",
              "switchable.value=background");
      await()
          .atMost(Child.PATIENCE)
          .until(
              () -> inHistory(shop, "Orders#checkout") + inHistory(shop, "Database#query") == 20);

      Cli.Result measured =
          shop.app()
              .cli(
                  "plan",
                  plan.toString(),
                  "--json",
                  "--measure",
                  "*Orders#checkout",
                  "--database",
                  "*Database#query");

      assertThat(measured.status()).as(measured.err()).isLessThan(2);
      JsonNode json = Json.mapper().readTree(measured.out());
      assertThat(json.get("inputs"))
          .filteredOn(input -> input.get("measured").asBoolean())
          .map(input -> input.get("key").asText())
          .containsExactly("traffic.peak", "traffic.accessesPerRequest");
      assertThat(json.at("/normal/accessesPerRequest").asDouble()).isEqualTo(1);
    }
  }

  private static String assignment(Setting setting) {
    return setting.key() + "=" + setting.value();
  }

  /** As the command reads it: a fleet holds a second back until every member has closed it. */
  private static long inHistory(SampleShop shop, String target) {
    try (Fleet fleet = Fleet.of(Map.of("shop", shop.instance()))) {
      return fleet.history("com.example.shop." + target, 0).seconds().stream()
          .mapToLong(step -> step.outcomes().total())
          .sum();
    }
  }

  @Test
  void runningOutOfMemoryIsNoVerdict() throws IOException {
    String targets = "  - com.acme.Articles#find\n".repeat(35_000);
    Path plan =
        Files.writeString(
            folder.resolve("plan.yaml"),
            "fleet: {zones: 2, instancesPerZone: 1, safeRate: 9/s}\ntraffic: {peak: 1/s}\ntargets:\n critical:\n"
                + targets);
    Cli.Result result = Cli.finish(Cli.command(folder, "plan", plan.toString()).flags("-Xmx8m"));
    assertThat(result.err()).contains("OutOfMemoryError");
    assertThat(result.status()).isEqualTo(2);
  }
}
