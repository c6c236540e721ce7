package dev.fusebox.control.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Finds the class that a short name stands for: {@code Orders#find} is {@code com.acme.Orders#find}
 * if only one class fits. A nested class may be written with a dot, or by its own name alone.
 */
public final class ShortNames {
  private static final int MAX_LISTED = 10;

  private ShortNames() {}

  /**
   * The pattern with its class in full, or empty if no class fits.
   *
   * @param classes binary names; one that is exactly what was written wins
   * @param matchesAMethod tells apart classes of the same name
   * @throws IllegalArgumentException if several fit, listing them
   */
  public static Optional<TargetPattern> resolve(
      TargetPattern pattern, Collection<String> classes, Predicate<TargetPattern> matchesAMethod) {
    if (!pattern.hasShortName() || classes.contains(pattern.className())) {
      return Optional.of(pattern);
    }
    List<TargetPattern> fitting =
        new TreeSet<>(classes.stream().filter(pattern::fitsClass).toList())
            .stream().map(pattern::inClass).toList();
    if (fitting.size() > 1) {
      List<TargetPattern> withMethod = fitting.stream().filter(matchesAMethod).toList();
      fitting = withMethod.isEmpty() ? fitting : withMethod;
    }
    if (fitting.size() > 1) {
      throw new IllegalArgumentException(
          Names.quote(pattern.toString())
              + " fits several classes; name one of: "
              + String.join(
                  ", ", fitting.stream().limit(MAX_LISTED).map(Object::toString).toList()));
    }
    return fitting.stream().findFirst();
  }

  /** As {@link #resolve}, among the classes of some targets; unchanged if none has the method. */
  public static TargetPattern among(TargetPattern pattern, Collection<String> signatures) {
    if (!pattern.hasShortName()) {
      return pattern;
    }
    List<String> classes =
        signatures.stream()
            .filter(pattern.inAnyPackage()::matches)
            .map(TargetPattern::classOf)
            .toList();
    return resolve(pattern, classes, each -> true).orElse(pattern);
  }

  /**
   * The binary names that a class's name may stand for: itself, and then the name with ever more of
   * its last dots read as the {@code $} of a nested class.
   */
  public static List<String> binaryNames(String typed) {
    List<String> names = new ArrayList<>();
    names.add(typed);
    char[] name = typed.toCharArray();
    for (int dot = typed.lastIndexOf('.'); dot > 0; dot = typed.lastIndexOf('.', dot - 1)) {
      if (!Character.isUpperCase(name[typed.lastIndexOf('.', dot - 1) + 1])) {
        break;
      }
      name[dot] = '$';
      names.add(new String(name));
    }
    return names;
  }
}
