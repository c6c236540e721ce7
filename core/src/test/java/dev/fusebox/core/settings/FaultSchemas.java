package dev.fusebox.core.settings;

import dev.fusebox.control.FaultField;
import dev.fusebox.control.Json;
import java.util.Set;
import java.util.StringJoiner;

/** Generates the properties of a fault, for the API and for drill files, from its fields. */
final class FaultSchemas {
  /** A drill chooses these itself. */
  private static final Set<String> NOT_IN_DRILLS = Set.of("id", "for", "note");

  private FaultSchemas() {}

  /** The properties of {@code FaultSpec} in {@code openapi.yaml}, as lines of YAML. */
  static String api() {
    StringBuilder lines = new StringBuilder();
    for (FaultField field : FaultField.all()) {
      lines.append(
          "        %s: {%s, description: %s}\n"
              .formatted(field.key(), inApi(field.type()), Json.write(field.description())));
    }
    return lines.toString();
  }

  /** The properties of {@code fault} in {@code drill.schema.json}, as lines of JSON. */
  static String drill() {
    StringJoiner lines = new StringJoiner(",\n", "", "\n");
    for (FaultField field : FaultField.all()) {
      if (!NOT_IN_DRILLS.contains(field.key())) {
        String keywords = inDrill(field.type()).replace('\'', '"');
        lines.add(
            "        \"%s\": {\"description\": %s, %s}"
                .formatted(field.key(), Json.write(field.description()), keywords));
      }
    }
    return lines.toString();
  }

  private static String inApi(FaultField.Type type) {
    return switch (type) {
      case FLAG -> "type: boolean";
      case FLAG_OR_TEXT -> "type: [boolean, string]";
      case TEXT -> "type: string";
      case DURATION -> "type: string, examples: [300ms]";
      case INTEGER -> "type: integer";
      case PERCENT -> "type: number, minimum: 0, maximum: 100";
      case LITERAL -> "type: [string, number, boolean, 'null']";
      case CODE -> "type: [integer, string]";
    };
  }

  /** In a drill, a variable may stand for any value. */
  private static String inDrill(FaultField.Type type) {
    return switch (type) {
      case FLAG -> "'type': ['boolean', 'string'], 'pattern': '^(on|off|yes|no)$|\\\\$\\\\{'";
      case FLAG_OR_TEXT -> "'type': ['boolean', 'string']";
      case TEXT -> "'type': 'string'";
      case DURATION -> "'$ref': '#/definitions/duration'";
      case INTEGER -> "'anyOf': [{'type': 'integer'}, {'$ref': '#/definitions/variable'}]";
      case PERCENT -> "'type': ['number', 'string'], 'minimum': 0, 'maximum': 100";
      case LITERAL -> "'type': ['string', 'number', 'boolean', 'null']";
      case CODE -> "'type': ['integer', 'string']";
    };
  }
}
