package dev.fusebox.agent.settings;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.agent.guard.breaker.BreakerSettings;
import dev.fusebox.agent.guard.bulkhead.BulkheadSettings;
import dev.fusebox.agent.guard.limiter.LimiterSettings;
import dev.fusebox.control.Setting;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Rate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The effective attributes of one guard of one method. Reading one that is missing or malformed
 * throws {@link IllegalArgumentException}.
 */
public final class GuardSettings {
  private static final long SECOND = 1_000_000_000L;

  private final Section section;
  private final int number;
  private final @Nullable Declaration declared;
  final Map<String, Rule> overrides = new HashMap<>();

  /** Tidied and derived values. Each is read many times, and working one out makes garbage. */
  private final Map<String, String> worked = new ConcurrentHashMap<>(2);

  GuardSettings(Section section, int number, @Nullable Declaration declared) {
    this.section = section;
    this.number = number;
    this.declared = declared;
  }

  /** Lays a rule over the annotation, unless a rule of higher rank is there. */
  void override(Rule rule) {
    String attribute = rule.key.attribute().name();
    Rule present = overrides.get(attribute);
    if (present == null || present.origin.rank() < rule.origin.rank()) {
      overrides.put(attribute, rule);
      worked.clear();
    }
  }

  public Section section() {
    return section;
  }

  /** Its name within the method, such as {@code rateLimited.2}. */
  public String id() {
    return SettingKey.guardId(section, number);
  }

  /** The name under which methods share its state, with its kind; null if it has none. */
  public @Nullable String sharedName() {
    return section.has("name") && !text("name").isEmpty()
        ? section.key() + ":" + text("name")
        : null;
  }

  /** The type that its annotation is in, as an internal name; null if it has no annotation. */
  public @Nullable String declaredIn() {
    return declared == null ? null : declared.owner();
  }

  /** Whether an annotation or a rule gives the attribute. */
  private boolean isSet(String attribute) {
    return overrides.containsKey(attribute)
        || (declared != null && declared.attributes().containsKey(attribute));
  }

  /** Whether a rule gives the attribute. */
  public boolean isOverridden(String attribute) {
    return overrides.containsKey(attribute);
  }

  public String text(String name) {
    Rule rule = overrides.get(name);
    if (rule != null) {
      return rule.text;
    }
    Attribute attribute = section.attribute(name);
    String written = declared == null ? null : declared.attributes().get(name);
    if (written == null && attribute.initial() != null) {
      return attribute.initial();
    }
    String text = worked.get(name);
    if (text == null) {
      text = written == null ? derived(name) : tidy(attribute, written);
      worked.put(name, text);
    }
    return text;
  }

  private static String tidy(Attribute attribute, String written) {
    try {
      return attribute.type().tidy(written);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(attribute.name() + ": " + e.getMessage(), e);
    }
  }

  private String derived(String name) {
    return switch (name) {
      case "burst" -> Long.toString(LimiterSettings.defaultBurst(rate(), algorithm()));
      case "maxWait" -> duration(LimiterSettings.defaultMaxWaitNanos(rate(), algorithm()));
      case "minCalls" -> Long.toString(countsCalls() ? Math.min(10, whole("window")) : 10);
      case "maxBackoff" -> duration(Math.max(2 * SECOND, nanos("backoff")));
      default -> throw new IllegalArgumentException(name + " is missing");
    };
  }

  private static String duration(long nanos) {
    return Durations.format(Duration.ofNanos(nanos));
  }

  public boolean flag(String name) {
    return text(name).equals("true");
  }

  public long whole(String name) {
    return Long.parseLong(text(name));
  }

  /** A duration; 0 for none. */
  public long nanos(String name) {
    String text = text(name);
    return text.isEmpty() ? 0 : Durations.nanos(Durations.parse(text));
  }

  /** Binary class names. */
  public List<String> classes(String name) {
    String text = text(name);
    return text.isEmpty() ? List.of() : List.of(text.split(",", -1));
  }

  private Rate rate() {
    return Rate.parse(text("value"));
  }

  private Algorithm algorithm() {
    return Algorithm.valueOf(text("algorithm"));
  }

  private boolean countsCalls() {
    return ValueType.isCount(text("window"));
  }

  public boolean isKeyed() {
    return section.has("per") && !text("per").isEmpty();
  }

  public boolean usesThreadPool() {
    return text("isolation").equals("THREAD_POOL");
  }

  public LimiterSettings limiter() {
    return new LimiterSettings(
        rate(), algorithm(), whole("burst"), nanos("maxWait"), isKeyed(), (int) whole("maxKeys"));
  }

  public BreakerSettings breaker(long timeoutNanos) {
    return new BreakerSettings(
        (int) whole("failureRate"),
        countsCalls() ? (int) whole("window") : 0,
        countsCalls() ? 0 : nanos("window"),
        (int) whole("minCalls"),
        nanos("slowCall"),
        (int) whole("slowRate"),
        nanos("openFor"),
        (int) whole("probes"),
        timeoutNanos);
  }

  /** With a {@code maxWait} and no {@code queue}, any number of calls may wait. */
  public BulkheadSettings bulkhead() {
    int queue = (int) whole("queue");
    int waiters = queue == 0 && nanos("maxWait") > 0 ? Integer.MAX_VALUE : queue;
    return new BulkheadSettings((int) whole("value"), waiters, isKeyed());
  }

  /** What guards of one name must agree on, as text. */
  String commonText() {
    StringJoiner text = new StringJoiner(", ");
    for (Attribute attribute : section.attributes()) {
      if (attribute.common()) {
        text.add(attribute.name() + "=" + text(attribute.name()));
      }
    }
    return isKeyed() ? text.add("per key").toString() : text.toString();
  }

  /** Reads every attribute, so that a malformed one throws now. */
  public void checkValues() {
    for (Attribute attribute : section.attributes()) {
      String unused = text(attribute.name());
    }
  }

  List<Setting> view(String target, long now) {
    List<Setting> view = new ArrayList<>();
    for (Attribute attribute : section.attributes()) {
      String name = attribute.name();
      String key = id() + "." + name;
      Rule rule = overrides.get(name);
      Setting.Source source = isSet(name) ? Setting.Source.ANNOTATION : Setting.Source.DEFAULT;
      view.add(
          rule != null
              ? rule.view(target, key, now)
              : new Setting(target, key, shown(name), source, null, null));
    }
    return view;
  }

  /** A guard that is turned off, or unusable, may have attributes that cannot be read. */
  private String shown(String name) {
    try {
      return text(name);
    } catch (IllegalArgumentException malformed) {
      return declared == null ? "" : declared.attributes().getOrDefault(name, "");
    }
  }

  /** How a message names this guard: its annotation, and the places of the rules over it. */
  public String describe() {
    StringBuilder text = new StringBuilder(declared == null ? id() : section.annotation());
    for (Rule rule : overrides.values()) {
      if (!rule.isLive()) {
        return text.append(" (set in ").append(rule.place()).append(')').toString();
      }
    }
    return text.toString();
  }
}
