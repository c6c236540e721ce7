package dev.fusebox.lab.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.report.render.MarkdownReport;
import java.nio.file.Path;
import java.util.List;

/** The plans that the tests start from. */
final class Plans {
  static final Path EXAMPLE = Path.of("../plans/zone-loss.yaml");

  static final String SMALLEST =
      """
      fleet: {zones: 2, instancesPerZone: 1, safeRate: 100/s}
      traffic: {peak: 150/s}
      """;

  private Plans() {}

  static CapacityPlan example(String... assignments) {
    return CapacityPlan.of(YamlNode.read(EXAMPLE), List.of(), null, List.of(assignments));
  }

  static CapacityPlan of(String yaml, String... assignments) {
    return CapacityPlan.of(
        YamlNode.parse(yaml, "plan.yaml"), List.of(), null, List.of(assignments));
  }

  /** The JSON under a dotted key, as text. */
  static String at(CapacityPlan plan, String key) {
    return at(plan.json(), key);
  }

  static String at(JsonNode json, String key) {
    return json.requiredAt("/" + key.replace('.', '/')).asText();
  }

  static String text(CapacityPlan plan) {
    return MarkdownReport.render(plan.report());
  }
}
