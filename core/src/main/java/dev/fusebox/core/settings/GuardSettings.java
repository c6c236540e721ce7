package dev.fusebox.core.settings;

import dev.fusebox.control.Setting;
import dev.fusebox.control.TargetKind;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.GuardKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The effective attributes of one guard of one method. Reading one that is missing or malformed
 * throws {@link IllegalArgumentException}.
 */
public final class GuardSettings implements Attributes {

  private final GuardKind kind;
  private final int number;
  private final TargetKind target;
  private final Application application;
  private final @Nullable Declaration declared;
  final Map<String, Rule> overrides = new HashMap<>();

  /** Tidied and derived values. Each is read many times, and working one out makes garbage. */
  private final Map<String, String> worked = new ConcurrentHashMap<>(2);

  GuardSettings(
      GuardKind kind,
      int number,
      TargetKind target,
      @Nullable Declaration declared,
      Application application) {
    this.application = application;
    this.kind = kind;
    this.number = number;
    this.target = target;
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

  public GuardKind kind() {
    return kind;
  }

  @Override
  public String id() {
    return SettingKey.guardId(kind, number);
  }

  /** Its name with its kind, within its application. */
  @Override
  public @Nullable String sharedName() {
    String name = get(Attribute.NAME);
    return name.isEmpty() ? null : application.qualify(kind.key() + ":" + name, this);
  }

  @Override
  public @Nullable String declaredIn() {
    return declared == null ? null : declared.owner();
  }

  @Override
  public List<String> patterns() {
    Set<String> patterns = new TreeSet<>();
    for (Rule rule : overrides.values()) {
      if (rule.addsGuard() || rule.key.attribute().isCommon()) {
        patterns.add(rule.pattern.toString());
      }
    }
    return List.copyOf(patterns);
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

  @Override
  public String text(Attribute<?> attribute) {
    String name = attribute.name();
    Rule rule = overrides.get(name);
    if (rule != null) {
      return rule.text;
    }
    String written = declared == null ? null : declared.attributes().get(name);
    if (written == null && attribute.initial() != null) {
      return attribute.initial();
    }
    String text = worked.get(name);
    if (text == null) {
      text = written == null ? derived(attribute) : tidy(attribute, written);
      worked.put(name, text);
    }
    return text;
  }

  private static String tidy(Attribute<?> attribute, String written) {
    try {
      return attribute.type().tidy(written);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(attribute.name() + ": " + e.getMessage(), e);
    }
  }

  private String derived(Attribute<?> attribute) {
    String text = kind.derive(attribute, this);
    if (text == null) {
      throw new IllegalArgumentException(attribute.name() + " is missing");
    }
    return text;
  }

  public boolean isEnabled() {
    return get(Attribute.ENABLED);
  }

  /** What guards of one name must agree on, as text. */
  String commonText() {
    StringJoiner text = new StringJoiner(", ");
    for (Attribute<?> attribute : kind.attributes()) {
      if (attribute.isCommon()) {
        text.add(attribute.name() + "=" + text(attribute));
      }
    }
    return isKeyed() ? text.add("per key").toString() : text.toString();
  }

  String commonTextIfValid() {
    try {
      return commonText();
    } catch (IllegalArgumentException malformed) {
      return "";
    }
  }

  /** Refuses an attribute that is malformed, or at odds with another. */
  public void check() {
    for (Attribute<?> attribute : kind.attributes()) {
      if (attribute.appliesTo(target)) {
        String unused = text(attribute);
      }
    }
    kind.check(this);
  }

  List<Setting> view(String target, long now) {
    List<Setting> view = new ArrayList<>();
    for (Attribute<?> attribute : kind.attributes()) {
      if (!attribute.appliesTo(this.target)) {
        continue;
      }
      String name = attribute.name();
      String key = id() + "." + name;
      Rule rule = overrides.get(name);
      Setting.Source source = isSet(name) ? Setting.Source.ANNOTATION : Setting.Source.DEFAULT;
      view.add(
          rule != null
              ? rule.view(target, key, now)
              : new Setting(target, key, shown(attribute), source, null, null));
    }
    return view;
  }

  /** A guard that is turned off, or unusable, may have attributes that cannot be read. */
  private String shown(Attribute<?> attribute) {
    try {
      return text(attribute);
    } catch (IllegalArgumentException malformed) {
      return declared == null ? "" : declared.attributes().getOrDefault(attribute.name(), "");
    }
  }

  /** How a message names this guard: its annotation, and the places of the rules over it. */
  public String describe() {
    StringBuilder text = new StringBuilder(declared == null ? id() : kind.annotation());
    for (Rule rule : overrides.values()) {
      if (!rule.isLive()) {
        return text.append(" (set in ").append(rule.place()).append(')').toString();
      }
    }
    return text.toString();
  }
}
