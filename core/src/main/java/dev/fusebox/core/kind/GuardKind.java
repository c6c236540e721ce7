package dev.fusebox.core.kind;

import dev.fusebox.control.GuardDescription;
import dev.fusebox.control.GuardDescription.Mode;
import dev.fusebox.control.TargetKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A kind of guard: its annotation's attributes, the checks on them, and how it joins a method's
 * chain. The config file, live changes, the schemas and the page's form all follow from this.
 */
public abstract class GuardKind {
  private final String annotation;
  private final String key;
  private final List<Attribute<?>> attributes;

  /**
   * Declares a kind.
   *
   * @param annotation the simple name of its annotation in {@code dev.fusebox}
   * @param attributes the first is the one that the page asks for when the guard is added
   */
  protected GuardKind(String annotation, Attribute<?>... attributes) {
    this.annotation = "@" + annotation;
    this.key = Character.toLowerCase(annotation.charAt(0)) + annotation.substring(1);
    List<Attribute<?>> all = new ArrayList<>(Arrays.asList(attributes));
    all.add(Attribute.ENABLED);
    this.attributes = List.copyOf(all);
  }

  /** Adds the method's guard of this kind to its chain. */
  protected void install(Attributes guard, ChainBuilder chain) {}

  /** Adds all the method's guards of this kind that are turned on, which may be none. */
  public void installAll(List<Attributes> guards, ChainBuilder chain) {
    for (Attributes guard : guards) {
      install(guard, chain);
    }
  }

  /** Whether it can guard a kind of target. */
  public boolean appliesTo(TargetKind kind) {
    return kind == TargetKind.METHOD || kind.hasGate();
  }

  /**
   * Checks that the guard's attributes agree. Each has been checked against its type already.
   *
   * @throws IllegalArgumentException naming the attribute and the fix
   */
  public void check(Attributes guard) {}

  /**
   * Checks that the guard can work on a method, and links what it names there.
   *
   * @throws IllegalArgumentException naming the attribute and the fix
   */
  public void link(Attributes guard, GuardedMethod method) {}

  /** The default of an attribute that depends on the others; null if it must be given. */
  public @Nullable String derive(Attribute<?> attribute, Attributes guard) {
    return null;
  }

  /**
   * Whether failures or slowness change this guard's state, so that a tester's injected ones would
   * harm others. Each tester then has the guard installed again, over state of its own: see {@link
   * dev.fusebox.core.call.Guard#forTester}. Otherwise testers pass the guard that everybody does.
   */
  public boolean isPerTester() {
    return false;
  }

  /** Whether one method may have several guards of this kind. */
  public boolean isRepeatable() {
    return false;
  }

  /** Whether a setting gives this guard to a method that has none, or only adjusts one. */
  public boolean isAddedBy(Attribute<?> attribute, String value) {
    if (find("value") != null) {
      return attribute.name().equals("value") && !value.isEmpty();
    }
    return attribute == Attribute.ENABLED
        ? value.equals("true")
        : attribute != Attribute.OBSERVE_ONLY;
  }

  /** Its name for people. Unless overridden, the annotation's words: "Circuit breaker". */
  public String title() {
    String rest = key.substring(1).replaceAll("([A-Z])", " $1").toLowerCase(Locale.ROOT);
    return Character.toUpperCase(key.charAt(0)) + rest;
  }

  /** What the page needs to show this kind's settings, and to add it to a method. */
  public final GuardDescription describe() {
    List<GuardDescription.Attribute> described = new ArrayList<>();
    for (Attribute<?> attribute : attributes) {
      if (attribute != Attribute.ENABLED && attribute != Attribute.OBSERVE_ONLY) {
        described.add(
            new GuardDescription.Attribute(
                attribute.name(),
                attribute.description(),
                attribute.initial(),
                attribute.type().choices(),
                Arrays.stream(TargetKind.values())
                    .filter(kind -> appliesTo(kind) && attribute.appliesTo(kind))
                    .toList()));
      }
    }
    return new GuardDescription(key, title(), described, modes());
  }

  private List<Mode> modes() {
    String enabled = Attribute.ENABLED.name();
    String observeOnly = Attribute.OBSERVE_ONLY.name();
    Mode off = new Mode("Off", Map.of(enabled, "false"));
    return attributes.contains(Attribute.OBSERVE_ONLY)
        ? List.of(
            new Mode("Enforce", Map.of(enabled, "true", observeOnly, "false")),
            new Mode("Observe only", Map.of(enabled, "true", observeOnly, "true")),
            off)
        : List.of(new Mode("Enforce", Map.of(enabled, "true")), off);
  }

  /** The name in settings, such as {@code circuitBreaker}. */
  public final String key() {
    return key;
  }

  /** The annotation as it is written, such as {@code @CircuitBreaker}. */
  public final String annotation() {
    return annotation;
  }

  public final List<Attribute<?>> attributes() {
    return attributes;
  }

  /** The attribute with exactly this name. */
  public final @Nullable Attribute<?> find(String name) {
    for (Attribute<?> attribute : attributes) {
      if (attribute.name().equals(name)) {
        return attribute;
      }
    }
    return null;
  }

  /** For {@link #check}. */
  protected static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
