package dev.fusebox.integrations.edge;

import org.jspecify.annotations.Nullable;

/** Reads the variables of a route's template. It is asked only for one that a guard names. */
@FunctionalInterface
public interface PathVariables {
  /** For a route that has no template. */
  PathVariables NONE = name -> null;

  @Nullable String get(String name) throws ReflectiveOperationException;
}
