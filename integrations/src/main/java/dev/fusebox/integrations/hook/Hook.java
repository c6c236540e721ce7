package dev.fusebox.integrations.hook;

import dev.fusebox.control.text.Glob;
import java.util.ArrayList;
import java.util.List;

/**
 * The methods of a type that one {@link Handler} runs around. It holds only names, so declaring a
 * hook loads nothing. Constructors, bridges and methods without a body are never hooked.
 *
 * @param type the binary name of a class or interface
 * @param subtypes whether the methods are those that its subtypes declare
 * @param method a method's name; or a name and the start of a descriptor, as in {@code read([BII)}.
 *     A {@code *} stands for any text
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
   * Hooks methods in every subtype, abstract ones included, outside the JDK and the frameworks that
   * the agent's {@code Hierarchy} passes over.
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

  public boolean excludes(String className) {
    for (String prefix : excluded) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  public String internalName() {
    return type.replace('.', '/');
  }

  /** Those that it hooks, among methods that are each given as a name and a descriptor. */
  public List<String> among(List<String> methods) {
    Glob wanted = new Glob(method + (method.contains("(") ? "*" : "(*"));
    List<String> hooked = new ArrayList<>();
    for (String each : methods) {
      if (wanted.matches(each)) {
        hooked.add(each);
      }
    }
    return hooked;
  }
}
