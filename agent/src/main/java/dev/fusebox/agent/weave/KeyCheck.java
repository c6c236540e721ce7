package dev.fusebox.agent.weave;

import net.bytebuddy.description.field.FieldDescription;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.description.type.TypeDescription;

/** Checks that the key of a rate limit or a bulkhead can work, and says why if it cannot. */
public final class KeyCheck {
  private KeyCheck() {}

  /**
   * Refuses a type whose objects are surely compared by identity, since each would get a limit of
   * its own. A type that can be extended is judged by its objects, as they arrive.
   */
  public static void check(TypeDescription key) {
    if (key.isFinal()
        && !key.isEnum()
        && !key.represents(Class.class)
        && !(overrides(key, "equals", "(Ljava/lang/Object;)Z") && overrides(key, "hashCode", "()I"))
        && !key.isAssignableTo(CharSequence.class)
        && !isSingleton(key)) {
      throw new IllegalArgumentException(
          "per: "
              + key.getName()
              + " lacks equals or hashCode, so each object would be a key of its own; add them, or"
              + " take the key from its id with @Key(property = ...)");
    }
  }

  private static boolean overrides(TypeDefinition type, String name, String descriptor) {
    for (; type != null && !type.represents(Object.class); type = type.getSuperClass()) {
      for (MethodDescription method : type.asErasure().getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getDescriptor().equals(descriptor)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A Kotlin {@code object} is compared by identity on purpose, as an enum's constant is. */
  private static boolean isSingleton(TypeDescription type) {
    for (FieldDescription field : type.getDeclaredFields()) {
      if (field.isStatic() && field.getName().equals("INSTANCE")) {
        return true;
      }
    }
    return false;
  }
}
