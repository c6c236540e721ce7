package dev.fusebox.agent.engine;

import dev.fusebox.agent.engine.classes.ClassPath;
import dev.fusebox.agent.engine.classes.LoadedClasses;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.control.text.TargetPattern;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Resolves short names among the application's classes, loaded or not. It loads no class. */
final class ShortNameSearch implements Function<TargetPattern, Optional<TargetPattern>> {
  private static final int MAX_REMEMBERED = 1_000;

  private final LoadedClasses loaded;
  private final MethodSearch methods;

  /**
   * The classes on the class path that a name fits. A drill repeats its names every few seconds.
   */
  private final Map<String, Set<String>> onClassPath = new ConcurrentHashMap<>();

  ShortNameSearch(LoadedClasses loaded, MethodSearch methods) {
    this.loaded = loaded;
    this.methods = methods;
  }

  /**
   * The pattern with its class in full, or empty if no class fits.
   *
   * @throws IllegalArgumentException if several fit, listing them
   */
  @Override
  public Optional<TargetPattern> apply(TargetPattern pattern) {
    if (!pattern.hasShortName()) {
      return Optional.of(pattern);
    }
    Set<String> classes = new HashSet<>();
    loaded.all().stream().map(Class::getName).filter(pattern::fitsClass).forEach(classes::add);
    if (!classes.contains(pattern.className())) {
      if (onClassPath.size() >= MAX_REMEMBERED) {
        onClassPath.clear();
      }
      classes.addAll(
          onClassPath.computeIfAbsent(
              pattern.className(), unused -> ClassPath.classNames(pattern::fitsClass)));
    }
    return ShortNames.resolve(
        pattern, classes, full -> !methods.matching(Set.of(full), 1).isEmpty());
  }

  /** As {@link #apply}, for a change, which is refused if it could reach nothing. */
  TargetPattern require(String typed) {
    TargetPattern pattern = TargetPattern.parse(typed);
    return apply(pattern)
        .orElseThrow(
            () ->
                new NotFoundException(
                    "the application has no class "
                        + Names.quote(pattern.className())
                        + "; find a method's name with: fusebox methods WORD"));
  }
}
