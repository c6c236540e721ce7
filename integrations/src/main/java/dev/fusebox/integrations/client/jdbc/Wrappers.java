package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Tells a pool's or a tracer's statements and connections from the driver's own. A wrapper is a
 * dynamic proxy, or holds another object of its kind by a JDBC interface. The class alone does not
 * settle it: Derby's connection has such a field, and holds itself in it.
 */
final class Wrappers {
  private Wrappers() {}

  /** Says of each instance of a statement or connection class whether it is a wrapper. */
  static Predicate<Object> among(Class<?> hooked, Internals internals)
      throws ReflectiveOperationException {
    if (Proxy.isProxyClass(hooked)) {
      return self -> true;
    }
    Class<?> kind = Statement.class.isAssignableFrom(hooked) ? Statement.class : Connection.class;
    List<VarHandle> found = new ArrayList<>();
    for (Class<?> type = hooked; type != null; type = type.getSuperclass()) {
      for (Field field : fieldsOf(type)) {
        Class<?> held = field.getType();
        if (!Modifier.isStatic(field.getModifiers())
            && kind.isAssignableFrom(held)
            && held.getPackageName().equals("java.sql")) {
          found.add(internals.field(type, field.getName()));
        }
      }
    }
    VarHandle[] delegates = found.toArray(VarHandle[]::new);
    return self -> {
      for (VarHandle delegate : delegates) {
        if (delegate.get(self) != self) {
          return true;
        }
      }
      return false;
    };
  }

  private static Field[] fieldsOf(Class<?> type) {
    try {
      return type.getDeclaredFields();
    } catch (NoClassDefFoundError optionalDependency) {
      return new Field[0];
    }
  }
}
