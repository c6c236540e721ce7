package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A fault that is or was in force. In JSON the fields of its spec stand beside the others.
 *
 * @param spec what it does; its {@link FaultSpec#id} is not used
 * @param hits the attempts that it has hit
 * @param matched the names of the targets that it applies to now, at most 200
 * @param remainingMillis what is left of its lease; 0 once it has ended
 * @param endedAt null while it is in force
 * @param instances in a fleet, the members that hold it; otherwise empty
 */
public record Fault(
    String id,
    FaultSpec spec,
    long hits,
    List<String> matched,
    long startedAt,
    long remainingMillis,
    @Nullable Long endedAt,
    List<String> instances) {

  /** A random id, so that faults added to different agents of a fleet do not share one. */
  public static String newId() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
  }

  /** The flat JSON form. */
  @JsonValue
  Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("id", id);
    spec.fields().forEach(fields::putIfAbsent);
    fields.put("hits", hits);
    fields.put("matched", matched);
    fields.put("startedAt", startedAt);
    fields.put("remainingMillis", remainingMillis);
    if (endedAt != null) {
      fields.put("endedAt", endedAt);
    }
    fields.put("instances", instances);
    return fields;
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Fault of(Map<String, Object> fields) {
    Map<String, Object> nested = new HashMap<>(fields);
    Map<String, Object> spec = new HashMap<>(fields);
    spec.keySet().retainAll(FaultBuilder.KEYS);
    spec.remove("id");
    nested.put("spec", spec);
    Nested read = Json.mapper().convertValue(nested, Nested.class);
    return new Fault(
        read.id,
        read.spec,
        read.hits,
        read.matched,
        read.startedAt,
        read.remainingMillis,
        read.endedAt,
        read.instances);
  }

  private record Nested(
      String id,
      FaultSpec spec,
      long hits,
      List<String> matched,
      long startedAt,
      long remainingMillis,
      @Nullable Long endedAt,
      List<String> instances) {}
}
