package dev.fusebox.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.fusebox.control.Json;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.core.settings.ConfigFile;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Cli;
import dev.fusebox.lab.audit.input.AcceptedFindings;
import dev.fusebox.lab.audit.input.AuditFile;
import dev.fusebox.lab.drill.file.DrillFile;
import dev.fusebox.tests.release.Page.Excerpt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's YAML and JSON is read by the product, and fits the schemas that editors use. */
class DataExamplesIT {
  /** Keys that mark a file for Kubernetes, GitHub Actions or Prometheus. It need only be YAML. */
  private static final String[] OTHER_TOOLS = {"containers", "jobs", "scrape_configs"};

  static Stream<Excerpt> yaml() {
    return Page.all().flatMap(page -> page.blocks("yaml"));
  }

  static Stream<Excerpt> json() {
    return Page.all().flatMap(page -> page.blocks("json"));
  }

  @ParameterizedTest
  @MethodSource("yaml")
  void yamlIsOneOfOurFilesOrAnotherTools(Excerpt example, @TempDir Path folder) throws IOException {
    Set<String> keys = YamlNode.parse(example.text(), example.place()).entries().keySet();
    Path file = Files.writeString(folder.resolve("example.yaml"), example.text());
    if (keys.contains("targets")) {
      assertFits(example, "config");
      assertThat(ConfigFile.read(file)).isNotEmpty();
    } else if (keys.contains("phases")) {
      assertFits(example, "drill");
      assertThat(DrillFile.read(file, Map.of("TOKEN", "secret")).kind()).isEqualTo("file");
    } else if (keys.contains("requests")) {
      assertThat(AuditFile.read(file, Map.of("TOKEN", "secret"))).isNotEmpty();
    } else if (keys.contains("findings")) {
      assertThat(AcceptedFindings.read(file)).isNotEqualTo(AcceptedFindings.NONE);
    } else if (keys.contains("fleet")) {
      assertFits(example, "plan");
      assertThat(Cli.run("plan", file.toString()).err()).as(example.place()).isEmpty();
    } else {
      assertThat(keys).as(example.place()).containsAnyOf(OTHER_TOOLS);
    }
  }

  @ParameterizedTest
  @MethodSource("json")
  void jsonIsWellFormed(Excerpt example) {
    assertThat(Json.read(example.text(), JsonNode.class).isContainerNode()).isTrue();
  }

  private static void assertFits(Excerpt example, String kind) throws IOException {
    String schema = Files.readString(Build.file("schemas/" + kind + ".schema.json"));
    assertThat(
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schema)
                .validate(example.text(), InputFormat.YAML))
        .as(example.place())
        .isEmpty();
  }
}
