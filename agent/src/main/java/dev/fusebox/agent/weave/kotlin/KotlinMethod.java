package dev.fusebox.agent.weave.kotlin;

import java.util.List;

/**
 * What a method of a Kotlin class is in the source.
 *
 * @param name without what the compiler adds for {@code internal} and for value classes
 * @param parameters the name of each parameter, or an empty text where it is not known
 * @param isInline whether Kotlin callers get a copy of its body, and never call it
 */
public record KotlinMethod(Role role, String name, List<String> parameters, boolean isInline) {

  /** Where a method comes from. */
  public enum Role {
    /** A function that somebody wrote. */
    FUNCTION,
    /** A property's default accessor, or a generated member of a data or value class. */
    GENERATED,
    /** A method that {@code by} generates, which passes the call to another object. */
    DELEGATION,
    /** Another way into a function that is guarded elsewhere. It has a copy of its annotations. */
    STUB
  }
}
