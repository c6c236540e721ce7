package dev.fusebox.lab.plan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fusebox.control.Json;
import dev.fusebox.lab.plan.model.Assessment;
import dev.fusebox.lab.plan.model.FailureStage;
import dev.fusebox.lab.plan.model.Figure;
import dev.fusebox.lab.plan.model.Layer;

/** The JSON form of a plan's results. Rates are per second, and gigabytes decimal. */
final class PlanJson {
  private static final int VERSION = 1;

  private PlanJson() {}

  static ObjectNode of(CapacityPlan plan) {
    Assessment assessment = plan.assessment;
    ObjectNode json = Json.mapper().createObjectNode();
    json.put("version", VERSION).put("kind", "plan").put("name", assessment.plan.name());
    json.put("note", CapacityPlan.CAVEAT);
    figures(assessment, json);
    ObjectNode arithmetic = json.putObject("arithmetic");
    NamedFigures.of(assessment)
        .forEach(line -> arithmetic.put(line.key(), line.figure().working()));
    ArrayNode stages = json.putArray("jointFailure");
    for (FailureStage stage : FailureStage.of(assessment)) {
      ObjectNode row = stages.addObject().put("stage", stage.label());
      put(row, "application", stage.onApp());
      put(row, "capacity", stage.load().capacity());
      if (assessment.plan.mix() != null) {
        put(row, "database", stage.onDatabase());
      }
    }
    ArrayNode ways = json.putArray("waysOut");
    for (Alternative way : plan.waysOut) {
      ObjectNode entry = ways.addObject().put("name", way.name()).put("cost", way.cost());
      entry.set("set", Json.mapper().valueToTree(way.changes()));
      figures(way.assessment(), entry);
    }
    for (Alternative scenario : plan.scenarios) {
      ObjectNode entry = json.withObjectProperty("scenarios").putObject(scenario.name());
      figures(scenario.assessment(), entry);
    }
    json.set("inputs", Json.mapper().valueToTree(assessment.plan.inputs()));
    json.set("runbook", Json.mapper().valueToTree(Runbook.of(assessment, plan.safeguards)));
    ObjectNode settings = json.putObject("settings");
    put(settings, "limitPerInstance", plan.safeguards.limit);
    put(settings, "admittedInFailure", plan.safeguards.admitted);
    settings.put("config", plan.settings());
    return json;
  }

  private static void figures(Assessment assessment, ObjectNode json) {
    json.put("holds", assessment.holds());
    json.put("firstToBreak", assessment.holds() ? null : assessment.weakest().kind().key);
    put(json, "highestPeak", assessment.highestPeak());
    ObjectNode layers = json.putObject("layers");
    for (Layer layer : assessment.layers) {
      ObjectNode entry = layers.putObject(layer.kind().key).put("holds", layer.holds());
      put(entry, "need", layer.tightest().need());
      put(entry, "capacity", layer.tightest().capacity());
      put(entry, "shortfall", layer.tightest().shortfall());
      layer
          .highestPeak(assessment.plan.traffic().peak())
          .ifPresent(peak -> put(entry, "highestPeak", peak));
    }
    for (NamedFigures.Line line : NamedFigures.of(assessment)) {
      int dot = line.key().indexOf('.');
      ObjectNode group = json.withObjectProperty(line.key().substring(0, dot));
      put(group, line.key().substring(dot + 1), line.figure());
    }
  }

  private static void put(ObjectNode json, String key, Figure figure) {
    json.set(key, DecimalNode.valueOf(figure.decimal()));
  }
}
