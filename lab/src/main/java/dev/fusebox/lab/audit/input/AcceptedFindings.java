package dev.fusebox.lab.audit.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fusebox.control.Json;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.audit.result.Finding;
import dev.fusebox.lab.audit.result.FindingKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The findings that are known, and so do not fail an audit. */
public final class AcceptedFindings {
  public static final AcceptedFindings NONE = new AcceptedFindings(List.of());

  private static final int VERSION = 1;
  private static final long MAX_JSON_BYTES = 64L << 20;

  /** What is left out matches anything. */
  private record Entry(
      FindingKind id, @Nullable String request, @Nullable TargetPattern dependency) {
    boolean matches(Finding finding) {
      return id == finding.id()
          && (request == null
              || Names.canonical(request).equals(Names.canonical(finding.request())))
          && (dependency == null || dependency.matches(finding.dependency()));
    }
  }

  private final List<Entry> entries;

  private AcceptedFindings(List<Entry> entries) {
    this.entries = entries;
  }

  /** Reads a YAML list under {@code findings}, or an earlier audit's JSON report. */
  public static AcceptedFindings read(Path file) {
    boolean json = file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
    YamlNode root = json ? namesInReport(file) : YamlNode.read(file);
    YamlNode list =
        root.isList()
            ? root
            : root.checkVersion(VERSION).allowOnly("version", "findings").require("findings");
    List<Entry> entries = new ArrayList<>();
    for (YamlNode node : list.oneOrMany()) {
      node.allowOnly("id", "request", "dependency", "note");
      entries.add(
          new Entry(
              node.require("id").as(FindingKind::parse),
              node.get("request").map(name -> name.text().strip()).orElse(null),
              node.get("dependency").map(name -> name.as(TargetPattern::parse)).orElse(null)));
    }
    return new AcceptedFindings(entries);
  }

  /** What a report found and what it had accepted, without the rest, which may be large. */
  private static YamlNode namesInReport(Path file) {
    try {
      JsonNode report =
          Files.size(file) > MAX_JSON_BYTES ? null : Json.mapper().readTree(file.toFile());
      if (report == null || !report.path("findings").isArray()) {
        throw new IllegalArgumentException(file + ": not the JSON report of an audit");
      }
      var names = Json.mapper().createArrayNode();
      for (String key : List.of("findings", "accepted")) {
        for (JsonNode finding : report.path(key)) {
          names.add(
              finding instanceof ObjectNode all
                  ? all.retain("id", "request", "dependency")
                  : finding);
        }
      }
      return YamlNode.parse(names.toString(), file.toString());
    } catch (IOException e) {
      String cause = Files.exists(file) ? "cannot be read as JSON" : "no such file";
      throw new IllegalArgumentException(file + ": " + cause, e);
    }
  }

  public boolean contains(Finding finding) {
    return entries.stream().anyMatch(entry -> entry.matches(finding));
  }
}
