package dev.fusebox.agent.settings;

import static dev.fusebox.agent.settings.Attribute.common;
import static dev.fusebox.agent.settings.Attribute.own;
import static dev.fusebox.agent.settings.ValueType.ALGORITHM;
import static dev.fusebox.agent.settings.ValueType.CLASSES;
import static dev.fusebox.agent.settings.ValueType.COUNT;
import static dev.fusebox.agent.settings.ValueType.DURATION;
import static dev.fusebox.agent.settings.ValueType.FLAG;
import static dev.fusebox.agent.settings.ValueType.ISOLATION;
import static dev.fusebox.agent.settings.ValueType.LEVEL;
import static dev.fusebox.agent.settings.ValueType.OPTIONAL_DURATION;
import static dev.fusebox.agent.settings.ValueType.PERCENT;
import static dev.fusebox.agent.settings.ValueType.PERMITS;
import static dev.fusebox.agent.settings.ValueType.POSITIVE;
import static dev.fusebox.agent.settings.ValueType.RATE;
import static dev.fusebox.agent.settings.ValueType.TEXT;
import static dev.fusebox.agent.settings.ValueType.THRESHOLD;
import static dev.fusebox.agent.settings.ValueType.WAIT;
import static dev.fusebox.agent.settings.ValueType.WINDOW;

import dev.fusebox.control.text.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of guard, each with the attributes of its annotation. */
@SuppressWarnings("ImmutableEnumChecker") // The list is an unmodifiable copy.
public enum Section {
  RATE_LIMITED(
      "RateLimited",
      common("value", RATE, null),
      common("algorithm", ALGORITHM, "TOKEN_BUCKET"),
      common("burst", PERMITS, null),
      common("maxWait", WAIT, null),
      own("per", TEXT, ""),
      common("maxKeys", POSITIVE, "100000"),
      own("cost", PERMITS, "1"),
      common("shared", FLAG, "false"),
      own("name", TEXT, ""),
      own("observeOnly", FLAG, "false")),
  CIRCUIT_BREAKER(
      "CircuitBreaker",
      common("failureRate", THRESHOLD, "50"),
      common("window", WINDOW, "100"),
      common("minCalls", POSITIVE, null),
      common("slowCall", OPTIONAL_DURATION, ""),
      common("slowRate", THRESHOLD, "50"),
      common("openFor", DURATION, "10s"),
      common("probes", POSITIVE, "3"),
      own("on", CLASSES, "java.lang.Exception"),
      own("ignore", CLASSES, ""),
      own("failWhen", TEXT, ""),
      own("name", TEXT, ""),
      own("observeOnly", FLAG, "false")),
  TIMEOUT("Timeout", own("value", DURATION, null), own("observeOnly", FLAG, "false")),
  RETRY(
      "Retry",
      own("attempts", POSITIVE, "3"),
      own("backoff", WAIT, "100ms"),
      own("maxBackoff", WAIT, null),
      own("budget", PERCENT, "20"),
      own("on", CLASSES, "java.lang.Exception"),
      own("ignore", CLASSES, "")),
  BULKHEAD(
      "Bulkhead",
      common("value", POSITIVE, null),
      common("maxWait", WAIT, "0s"),
      common("isolation", ISOLATION, "SEMAPHORE"),
      common("queue", COUNT, "0"),
      own("per", TEXT, ""),
      own("name", TEXT, ""),
      own("observeOnly", FLAG, "false")),
  FALLBACK(
      "Fallback",
      own("value", TEXT, ""),
      own("in", TEXT, ""),
      own("lastGood", OPTIONAL_DURATION, ""),
      own("sameForAll", FLAG, "false"),
      own("on", CLASSES, "java.lang.Exception"),
      own("ignore", CLASSES, "")),
  PRIORITY("Priority", own("value", LEVEL, "NORMAL")),
  SWITCHABLE("Switchable", own("value", TEXT, null)),
  OBSERVED("Observed");

  private final String annotation;
  private final String key;
  private final List<Attribute> attributes;

  Section(String annotation, Attribute... attributes) {
    this.annotation = annotation;
    this.key = Character.toLowerCase(annotation.charAt(0)) + annotation.substring(1);
    List<Attribute> all = new ArrayList<>(Arrays.asList(attributes));
    all.add(own("enabled", FLAG, "true"));
    this.attributes = List.copyOf(all);
  }

  /** The section of the annotation with this simple name, if there is one. */
  public static @Nullable Section ofAnnotation(String simpleName) {
    for (Section section : values()) {
      if (section.annotation.equals(simpleName)) {
        return section;
      }
    }
    return null;
  }

  static Section parse(String typed) {
    List<String> known = new ArrayList<>();
    for (Section section : values()) {
      if (Names.canonical(section.key).equals(Names.canonical(typed))) {
        return section;
      }
      known.add(section.key);
    }
    throw new IllegalArgumentException(
        "unknown guard " + Names.quote(typed) + "; " + Names.hint(typed, known));
  }

  /** The name in settings, such as {@code circuitBreaker}. */
  public String key() {
    return key;
  }

  /** The annotation as it is written, such as {@code @CircuitBreaker}. */
  public String annotation() {
    return "@" + annotation;
  }

  List<Attribute> attributes() {
    return attributes;
  }

  boolean has(String attribute) {
    return exactly(attribute) != null;
  }

  Attribute attribute(String typed) {
    Attribute exact = exactly(typed);
    if (exact != null) {
      return exact;
    }
    List<String> known = new ArrayList<>();
    for (Attribute attribute : attributes) {
      if (Names.canonical(attribute.name()).equals(Names.canonical(typed))) {
        return attribute;
      }
      known.add(attribute.name());
    }
    throw new IllegalArgumentException(
        "unknown attribute " + Names.quote(typed) + " of " + key + "; " + Names.hint(typed, known));
  }

  private @Nullable Attribute exactly(String name) {
    for (Attribute attribute : attributes) {
      if (attribute.name().equals(name)) {
        return attribute;
      }
    }
    return null;
  }
}
