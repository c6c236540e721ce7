package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.fusebox.control.TargetKind.Trait;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.TargetPattern;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A fault to inject. Make one with {@link #on}: every way of asking for a fault ends in {@link
 * FaultBuilder#build}, which refuses one that is not valid.
 *
 * @param id the id that it should have, so that one fault has one id across a fleet; null lets the
 *     instance choose. An id that is in force is refused
 * @param target a pattern
 * @param delay zero for none
 * @param jitter each delay is drawn evenly from {@code delay - jitter} to {@code delay + jitter}
 * @param kind what it does once the delay has passed
 * @param body the body or description that goes with the status
 * @param percent the share of matching attempts that it hits
 * @param first it hits no more than this many
 * @param nth it hits only this one of the matching attempts, counted from 1
 * @param seed makes the draws for percent and jitter repeatable
 * @param method only requests with this HTTP method, in upper case
 * @param path only requests whose raw path matches this pattern
 * @param verb only statements with this SQL verb, in upper case
 * @param command only this Redis command or {@link KafkaCommand}, in upper case
 * @param whenHeader only while serving a request that came with this header, as {@code NAME=VALUE}
 * @param lease how long it lasts unless it is renewed
 */
public record FaultSpec(
    @Nullable String id,
    String target,
    Duration delay,
    Duration jitter,
    FaultKind kind,
    @Nullable String body,
    double percent,
    @Nullable Long first,
    @Nullable Long nth,
    @Nullable Long seed,
    @Nullable String method,
    @Nullable String path,
    @Nullable String verb,
    @Nullable String command,
    @Nullable String whenHeader,
    Duration lease,
    @Nullable String note) {

  /** As {@link #error}: whatever the target throws when it really fails. No class has this name. */
  public static final String NATURAL_ERROR = "true";

  public static final Duration DEFAULT_LEASE = Duration.ofMinutes(5);
  public static final Duration MAX_LEASE = Duration.ofHours(24);
  private static final int MAX_BODY = 16 * 1024;

  public FaultSpec {
    require(id == null || isId(id), "id must be 1 to 64 letters, digits, - or _");
    target = Checks.text("target", target);
    TargetPattern.parse(target);
    method = upperCase("method", method);
    path = Checks.optionalText("path", path);
    verb = upperCase("verb", verb);
    command = upperCase("command", command);
    whenHeader = Checks.optionalText("whenHeader", whenHeader);
    note = Checks.optionalText("note", note);
    Checks.percent(percent);
    checkLease(lease);
    require(!delay.isNegative() && delay.compareTo(MAX_LEASE) <= 0, "delay must be from 0 to 24h");
    require(
        !jitter.isNegative() && jitter.compareTo(delay) <= 0,
        "jitter must be from 0 to the delay, as it is added or subtracted");
    require(
        !(kind instanceof FaultKind.Delay) || !delay.isZero(),
        "a fault needs an effect: delay, or one of "
            + String.join(", ", FaultChoice.ALL.stream().map(each -> each.field().key()).toList()));
    require(
        !(kind instanceof FaultKind.Capacity) || !delay.isZero(),
        "capacity needs a delay, which is how long each call takes once its turn has come");
    require(body == null || kind instanceof FaultKind.Status, "body needs a status");
    require(body == null || body.length() <= MAX_BODY, "body is longer than 16,384 characters");
    require(first == null || first > 0, "first must be at least 1");
    require(nth == null || nth > 0, "nth must be at least 1");
    require(nth == null || first == null, "choose one of first and nth");
    require(nth == null || percent == 100, "choose one of percent and nth");
    require(whenHeader == null || whenHeader.indexOf('=') > 0, "whenHeader must be NAME=VALUE");
    if (TargetKind.of(target) == TargetKind.KAFKA) {
      KafkaCommand.check(kind, command);
    }
  }

  /** Begins a fault on the targets that match a pattern. */
  public static FaultBuilder on(String target) {
    return new FaultBuilder().target(target);
  }

  /** Whether a fault could have this id. */
  public static boolean isId(String text) {
    return text.matches("[A-Za-z0-9_-]{1,64}");
  }

  /** Refuses a lease that no fault may have. */
  public static void checkLease(Duration lease) {
    Checks.lease(lease);
    require(lease.compareTo(MAX_LEASE) <= 0, "for must be 24h at most: every fault is a lease");
  }

  /** A builder that starts from this fault. */
  public FaultBuilder toBuilder() {
    return new FaultBuilder().setAll(fields());
  }

  /** The class name of the exception that it throws, {@link #NATURAL_ERROR}, or null for none. */
  public @Nullable String error() {
    return kind instanceof FaultKind.Throw thrown ? thrown.error() : null;
  }

  /** The HTTP status or gRPC code that it answers with; null for none. */
  public @Nullable Integer status() {
    return kind instanceof FaultKind.Status status ? status.code() : null;
  }

  /** Why a target of this kind cannot take the fault, naming the field; null if it can. */
  public @Nullable String misfit(TargetKind target) {
    Map<String, @Nullable Trait> needs = new LinkedHashMap<>();
    needs.put(words(kind.fields()), kind.needs());
    needs.put("method", method == null ? null : Trait.METHOD_AND_PATH);
    needs.put("path", path == null ? null : Trait.METHOD_AND_PATH);
    needs.put("verb", verb == null ? null : Trait.SQL_VERB);
    needs.put("command", command == null ? null : Trait.COMMAND);
    for (Map.Entry<String, @Nullable Trait> need : needs.entrySet()) {
      Trait trait = need.getValue();
      if (trait != null && !target.has(trait)) {
        return need.getKey() + " needs " + trait.targets();
      }
    }
    return null;
  }

  /** The name in {@link #whenHeader}. */
  public @Nullable String headerName() {
    return whenHeader == null ? null : whenHeader.substring(0, whenHeader.indexOf('=')).strip();
  }

  /** The value in {@link #whenHeader}. */
  public @Nullable String headerValue() {
    return whenHeader == null ? null : whenHeader.substring(whenHeader.indexOf('=') + 1).strip();
  }

  /** The fields that are in use, under their names in JSON and in drill files. */
  @JsonValue
  public Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    put(fields, "id", id);
    put(fields, "target", target);
    put(fields, "delay", delay.isZero() ? null : Durations.format(delay));
    put(fields, "jitter", jitter.isZero() ? null : Durations.format(jitter));
    fields.putAll(kind.fields());
    put(fields, "body", body);
    put(fields, "percent", percent == (int) percent ? (Object) (int) percent : (Object) percent);
    put(fields, "first", first);
    put(fields, "nth", nth);
    put(fields, "seed", seed);
    put(fields, "method", method);
    put(fields, "path", path);
    put(fields, "verb", verb);
    put(fields, "command", command);
    put(fields, "whenHeader", whenHeader);
    put(fields, "for", Durations.format(lease));
    put(fields, "note", note);
    return fields;
  }

  /** The reverse of {@link #fields}. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static FaultSpec of(Map<String, Object> fields) {
    return new FaultBuilder().setAll(fields).build();
  }

  /** What it does, for people: {@code delay 300ms, status 503, percent 50}. */
  public String effect() {
    Map<String, Object> fields = fields();
    fields.keySet().removeAll(Set.of("id", "target", "body", "for", "note"));
    fields.remove("percent", 100);
    return words(fields);
  }

  private static String words(Map<String, Object> fields) {
    StringJoiner words = new StringJoiner(", ");
    fields.forEach((key, value) -> words.add(value instanceof Boolean ? key : key + " " + value));
    return words.toString();
  }

  private static void put(Map<String, Object> fields, String key, @Nullable Object value) {
    if (value != null) {
      fields.put(key, value);
    }
  }

  private static @Nullable String upperCase(String field, @Nullable String value) {
    String text = Checks.optionalText(field, value);
    return text == null ? null : text.toUpperCase(Locale.ROOT);
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
