package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.agent.weave.classfile.TypeOutline;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Checks that the key of a rate limit or a bulkhead can work, and says why if it cannot. */
final class KeyCheck {
  private KeyCheck() {}

  /**
   * Refuses a type whose objects are surely compared by identity, since each would get a limit of
   * its own. A type that can be extended is judged by its objects, as they arrive.
   */
  static void check(Type key, Descriptions types) {
    TypeOutline outline = types.outline(key);
    if (outline.is(Opcodes.ACC_FINAL)
        && !outline.is(Opcodes.ACC_ENUM)
        && !key.equals(Type.getType(Class.class))
        && !(overrides(key, "equals", "(Ljava/lang/Object;)Z", types)
            && overrides(key, "hashCode", "()I", types))
        && !types.fits(key, Type.getType(CharSequence.class))
        // A Kotlin object is compared by identity on purpose, as an enum's constant is.
        && !outline.staticFields.contains("INSTANCE")) {
      throw new IllegalArgumentException(
          "per: "
              + key.getClassName()
              + " lacks equals or hashCode, so each object would be a key of its own; add them, or"
              + " take the key from its id with @Key(property = ...)");
    }
  }

  private static boolean overrides(Type key, String name, String descriptor, Descriptions types) {
    for (Type type = key; !type.equals(Descriptions.OBJECT); type = types.superclass(type)) {
      for (MethodOutline method : types.outline(type).named(name)) {
        if (method.descriptor.equals(descriptor)) {
          return true;
        }
      }
    }
    return false;
  }
}
