package dev.fusebox.agent.hook;

import java.util.List;

/**
 * The methods of a type that one {@link Handler} runs around. It holds only names, so declaring a
 * hook loads nothing. Constructors, bridges and methods without a body are never hooked.
 *
 * @param type the binary name of a class or interface
 * @param subtypes whether the methods are those that its subtypes outside the JDK declare
 * @param method a method's name, which may end in {@code *}; or a name and the start of a
 *     descriptor, as in {@code read([BII)}
 * @param role what {@link Handlers#handler} is asked for
 * @param required whether a library that lacks the method is unfit
 * @param excluded prefixes of class names to leave out
 */
public record Hook(
    String type,
    boolean subtypes,
    String method,
    String role,
    boolean required,
    List<String> excluded) {

  /** Hooks methods that the class itself declares. */
  public static Hook on(String type, String method, String role) {
    return new Hook(type, false, method, role, true, List.of());
  }

  /**
   * Hooks methods in every subtype, abstract ones included, that names any type of the supertype's
   * package, as every class of a JDBC driver names {@code SQLException}.
   */
  public static Hook onSubtypes(String type, String method, String role) {
    return new Hook(type, true, method, role, false, List.of());
  }

  /** The same hook, for a method that only some versions of the library have. */
  public Hook optional() {
    return new Hook(type, subtypes, method, role, false, excluded);
  }

  /** The same hook, leaving out classes whose binary names start with one of these prefixes. */
  public Hook except(String... prefixes) {
    return new Hook(type, subtypes, method, role, required, List.of(prefixes));
  }

  boolean excludes(String className) {
    for (String prefix : excluded) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  boolean matches(String name, String descriptor) {
    if (method.endsWith("*")) {
      return name.startsWith(method.substring(0, method.length() - 1));
    }
    return method.indexOf('(') < 0 ? name.equals(method) : (name + descriptor).startsWith(method);
  }
}
