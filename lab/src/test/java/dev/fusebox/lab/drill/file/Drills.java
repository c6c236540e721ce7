package dev.fusebox.lab.drill.file;

import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.drill.engine.Script;
import java.util.Map;

/** Drill files written in a test. */
final class Drills {
  private static final String HEAD =
      "requests: {name: points, url: 'http://localhost:1/'}\nrate: 20/s\n";

  private Drills() {}

  /** A file with one request at 20 a second, and this YAML from line 3. */
  static Script withRequest(String yaml) {
    return of(HEAD + yaml, Map.of());
  }

  static Script of(String yaml, Map<String, String> variables) {
    return DrillFile.read(YamlNode.parse(yaml, "drill.yaml"), "drill", variables);
  }
}
