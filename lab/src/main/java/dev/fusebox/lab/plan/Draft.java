package dev.fusebox.lab.plan;

import dev.fusebox.control.text.Names;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.plan.input.PlanReader;
import dev.fusebox.lab.plan.model.Assessment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A plan file with some values overridden. Scenarios, command-line flags and suggested remedies are
 * all applied this way.
 */
record Draft(YamlNode tree, String name) {
  Assessment assess() {
    return new Assessment(PlanReader.read(tree, name));
  }

  Draft with(YamlNode changes) {
    Set<String> jobs = tree.get("background").map(node -> node.entries().keySet()).orElse(Set.of());
    changes
        .get("background")
        .map(YamlNode::entries)
        .orElse(Map.of())
        .forEach((job, node) -> refuseNearMiss(job, node, jobs));
    return new Draft(tree.overlaidWith(changes), name);
  }

  Draft with(List<String> assignments, String source) {
    Draft draft = this;
    for (String assignment : assignments) {
      draft = draft.with(YamlNode.assignment(assignment, source));
    }
    return draft;
  }

  /** Applies a scenario, whose keys are sections or dotted paths. */
  Draft withScenario(YamlNode scenario) {
    Draft draft = this;
    for (Map.Entry<String, YamlNode> change : scenario.entries().entrySet()) {
      YamlNode changes = change.getValue().under(change.getKey());
      if (changes.get("scenarios").isPresent()) {
        throw change.getValue().error("a scenario cannot hold scenarios");
      }
      draft = draft.with(changes);
    }
    return draft;
  }

  /** Jobs have free names, so a misspelt one would quietly become one job more. */
  private static void refuseNearMiss(String job, YamlNode node, Set<String> jobs) {
    Optional<String> nearest = jobs.contains(job) ? Optional.empty() : Names.nearest(job, jobs);
    if (nearest.isPresent() && !Names.canonical(nearest.get()).equals(Names.canonical(job))) {
      throw node.error(
          "no such job; did you mean '" + nearest.get() + "'? A new job needs a less similar name");
    }
  }
}
