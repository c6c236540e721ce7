package dev.fusebox.lab.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.control.yaml.YamlWriter;
import dev.fusebox.lab.plan.input.MeasuredInput;
import dev.fusebox.lab.plan.input.PlanReader;
import dev.fusebox.lab.plan.input.PlanTargets;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A plan file worked through, with its ways out and scenarios, in each form of output. */
public final class CapacityPlan {
  static final String CAVEAT =
      "This is a model, not a drill: arithmetic on average rates, only as good as its inputs."
          + " Bursts, queues and slow requests make overload start sooner. Prove it with a drill.";

  private static final int MAX_SCENARIOS = 100;

  final Assessment assessment;
  final Safeguards safeguards;
  final List<Alternative> waysOut;
  final List<Alternative> scenarios;

  private CapacityPlan(Draft draft, List<Alternative> scenarios) {
    this.assessment = draft.assess();
    this.safeguards = new Safeguards(assessment, new PlanTargets(draft.tree()));
    this.waysOut = Remedies.of(draft);
    this.scenarios = scenarios;
  }

  /**
   * Works a plan through. Measurements replace the file's values, a scenario replaces those, and
   * assignments replace all.
   *
   * @param scenario the scenario to judge in place of the plan as written, or null
   * @param assignments changes such as {@code fleet.zones=4}
   * @throws IllegalArgumentException if the input is impossible; the message names the key
   */
  public static CapacityPlan of(
      YamlNode file,
      List<MeasuredInput> measurements,
      @Nullable String scenario,
      List<String> assignments) {
    if (file.isNull()) {
      throw file.error("the file is empty; a plan needs at least 'fleet' and 'traffic'");
    }
    String name = file.checkVersion(PlanReader.VERSION).source();
    Draft base = new Draft(file, name.replaceFirst(".*[/\\\\]", ""));
    for (MeasuredInput measurement : measurements) {
      if (!measurement.understates(file)) {
        base = base.with(measurement.asChange());
      }
    }
    Map<String, YamlNode> named = file.get("scenarios").map(YamlNode::entries).orElse(Map.of());
    if (named.size() > MAX_SCENARIOS) {
      throw file.require("scenarios").error("more than " + MAX_SCENARIOS + " scenarios");
    }
    if (scenario != null) {
      Draft chosen = base.withScenario(find(file, scenario, named.keySet()));
      String title = file.get("name").map(YamlNode::text).orElse(base.name()) + ", " + scenario;
      YamlNode renamed = YamlNode.parse(YamlWriter.write(Map.of("name", title)), name);
      return new CapacityPlan(chosen.with(renamed).with(assignments, "--set"), List.of());
    }
    Draft draft = base.with(assignments, "--set");
    PlanReader.read(draft.tree(), name); // Its own mistakes come before those of its scenarios.
    List<Alternative> scenarios = new ArrayList<>();
    for (Map.Entry<String, YamlNode> entry : named.entrySet()) {
      Draft changed = base.withScenario(entry.getValue()).with(assignments, "--set");
      scenarios.add(new Alternative(entry.getKey(), List.of(), "", changed.assess()));
    }
    return new CapacityPlan(draft, scenarios);
  }

  /** Whether every layer holds. Scenarios do not count. */
  public boolean holds() {
    return assessment.holds();
  }

  /** The report, for the terminal, Markdown or HTML. */
  public Report report() {
    return new PlanReport(this).report();
  }

  /** Every figure of the plan, as JSON. */
  public JsonNode json() {
    return PlanJson.of(this);
  }

  /** The recommended settings, as a config file for the agent. */
  public String settings() {
    return safeguards.yaml();
  }

  private static YamlNode find(YamlNode file, String scenario, Set<String> names) {
    String hint = names.isEmpty() ? "the file has none" : Names.hint(scenario, names);
    return file.get("scenarios")
        .flatMap(scenarios -> scenarios.get(scenario))
        .orElseThrow(() -> file.error("no scenario " + Names.quote(scenario) + "; " + hint));
  }
}
