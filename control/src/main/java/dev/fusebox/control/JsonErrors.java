package dev.fusebox.control;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Says what is wrong with JSON in the sender's terms, with no Java class names. */
final class JsonErrors {
  private JsonErrors() {}

  /** Jackson would build a record first, and call a misspelt field a missing one. */
  static void refuseUnknownFields(JsonNode object, Class<?> type) {
    if (!type.isRecord() || type == FaultSpec.class) {
      return;
    }
    ObjectMapper mapper = Json.mapper();
    List<String> known =
        mapper
            .getDeserializationConfig()
            .introspect(mapper.constructType(type))
            .findProperties()
            .stream()
            .map(BeanPropertyDefinition::getName)
            .toList();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (!known.contains(field.getKey())) {
        throw new IllegalArgumentException(
            field.getKey() + ": " + Checks.unknownField(field.getKey(), known));
      }
    }
  }

  static IllegalArgumentException explain(IOException error) {
    return new IllegalArgumentException(place(error) + cause(error), error);
  }

  private static String place(IOException error) {
    if (error instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
      return mapping.getPath().stream()
          .map(
              step ->
                  Objects.requireNonNullElse(step.getFieldName(), String.valueOf(step.getIndex())))
          .collect(Collectors.joining(".", "", ": "));
    }
    JsonLocation at = error instanceof JsonProcessingException json ? json.getLocation() : null;
    return at == null || at.getLineNr() < 1
        ? ""
        : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ";
  }

  private static String cause(IOException error) {
    if (error.getCause() instanceof IllegalArgumentException refusal
        && !(refusal instanceof NumberFormatException)) {
      return String.valueOf(refusal.getMessage());
    }
    if (error instanceof StreamConstraintsException) {
      return "the JSON is nested deeper than "
          + Json.MAX_DEPTH
          + " levels, or holds an overlong value";
    }
    String message =
        String.valueOf(
            error instanceof JsonProcessingException json
                ? json.getOriginalMessage()
                : error.getMessage());
    if (message.startsWith("Trailing token")) {
      return "there is more text after the JSON object";
    }
    if (message.startsWith("Missing required")) {
      return "a value is needed";
    }
    if (error instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      return "expected " + describe(mismatch.getTargetType());
    }
    // Jackson goes on to talk of its own features and buffers.
    return "not valid JSON: "
        + message.replaceAll(
            " \\(code [^)]*\\)|: enable .*| \\((start marker|for \\w+ starting|not recognized) .*",
            "");
  }

  private static String describe(Class<?> type) {
    if (type.isEnum()) {
      return "one of " + Arrays.toString(type.getEnumConstants());
    }
    if (Collection.class.isAssignableFrom(type) || type.isArray()) {
      return "a list";
    }
    return switch (type.getSimpleName().toLowerCase(Locale.ROOT)) {
      case "string" -> "text";
      case "boolean" -> "true or false";
      case "int", "integer", "long" -> "a whole number";
      case "double" -> "a number";
      default -> "an object";
    };
  }
}
