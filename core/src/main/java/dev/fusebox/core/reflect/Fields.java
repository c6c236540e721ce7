package dev.fusebox.core.reflect;

import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Finds the fields in which an object of the application or of a library keeps its state. */
public final class Fields {
  private Fields() {}

  public static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  /** The instance fields of a class and of its superclasses, apart from the JDK's. */
  public static List<Field> of(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> owner = type; !isJdk(owner); owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          fields.add(field);
        }
      }
    }
    return fields;
  }

  /**
   * Makes a field accessible, and returns whether that worked.
   *
   * @param guarded the access of a guarded class, with which it opens its own module to the agent
   */
  public static boolean open(Field field, Lookup guarded) {
    if (field.trySetAccessible()) {
      return true;
    }
    Class<?> owner = field.getDeclaringClass();
    MethodType type = MethodType.methodType(Module.class, String.class, Module.class);
    try {
      guarded
          .findVirtual(Module.class, "addOpens", type)
          .invoke(owner.getModule(), owner.getPackageName(), Fields.class.getModule());
    } catch (Throwable anotherModule) {
      return false;
    }
    return field.trySetAccessible();
  }
}
