package dev.fusebox.core.kind;

import dev.fusebox.control.TargetKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attribute of a kind of guard, which is also a setting in the config file and live. */
public final class Attribute<T> {
  // Those that several kinds have.
  public static final Attribute<Boolean> ENABLED =
      own("enabled", ValueType.FLAG, "true", "False turns the guard off.");
  public static final Attribute<Boolean> OBSERVE_ONLY =
      own(
          "observeOnly",
          ValueType.FLAG,
          "false",
          "Count what the guard would refuse, and refuse nothing.");
  public static final Attribute<String> NAME =
      own("name", ValueType.TEXT, "", "Guards of one name share their state.");
  public static final Attribute<String> PER =
      own(
              "per",
              ValueType.TEXT,
              "",
              "A @Key's name, or a parameter such as arg0.userId. On a route: ip, header.NAME or"
                  + " path.NAME.")
          .onlyOn(TargetKind.METHOD, TargetKind.ROUTE);
  public static final Attribute<List<String>> ON =
      own(
              "on",
              ValueType.EXCEPTIONS,
              "java.lang.Exception",
              "The exceptions that count, subclasses included.")
          .onlyOn(TargetKind.METHOD);
  public static final Attribute<List<String>> IGNORE =
      own("ignore", ValueType.EXCEPTIONS, "", "The exceptions that do not count. It wins over on.")
          .onlyOn(TargetKind.METHOD);

  public static final Attribute<String> FAIL_WHEN =
      own("failWhen", ValueType.METHOD, "", "A method that judges the result or the exception.")
          .onlyOn(TargetKind.METHOD);

  private final String name;
  private final ValueType<T> type;
  private final @Nullable String initial;
  private final boolean common;
  private final String description;

  /** Empty if it applies wherever its guard does. */
  private List<TargetKind> targets = List.of();

  private boolean inAnnotation = true;

  private Attribute(
      String name,
      ValueType<T> type,
      @Nullable String initial,
      boolean common,
      String description) {
    this.name = name;
    this.type = type;
    this.initial = initial;
    this.common = common;
    this.description = description;
  }

  /**
   * Declares an attribute that each method sets for itself, even if it shares the guard by name.
   */
  public static <T> Attribute<T> own(
      String name, ValueType<T> type, @Nullable String initial, String description) {
    return new Attribute<>(name, type, initial, false, description);
  }

  /** An attribute of the state that methods may share by name, on which they must then agree. */
  public static <T> Attribute<T> common(
      String name, ValueType<T> type, @Nullable String initial, String description) {
    return new Attribute<>(name, type, initial, true, description);
  }

  /** While it is declared: says that it works on these kinds of target alone. */
  public Attribute<T> onlyOn(TargetKind... kinds) {
    targets = List.of(kinds);
    inAnnotation &= targets.contains(TargetKind.METHOD);
    return this;
  }

  /** While it is declared: says that it is only a setting, and no element of the annotation. */
  public Attribute<T> onlyAsSetting() {
    inAnnotation = false;
    return this;
  }

  public boolean appliesTo(TargetKind kind) {
    return targets.isEmpty() || targets.contains(kind);
  }

  public boolean isInAnnotation() {
    return inAnnotation;
  }

  public String name() {
    return name;
  }

  public ValueType<T> type() {
    return type;
  }

  /** Its default; null if it is required, or if {@link GuardKind#derive} gives it. */
  public @Nullable String initial() {
    return initial;
  }

  public boolean isCommon() {
    return common;
  }

  /** One sentence, for the schemas and the page. */
  public String description() {
    return description;
  }
}
