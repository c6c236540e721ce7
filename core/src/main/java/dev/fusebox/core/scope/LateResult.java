package dev.fusebox.core.scope;

import dev.fusebox.core.scope.Activity.Resource;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Closes a connection, a response or a stream that a body returned and that its caller will not
 * get, as after a timeout. Nobody else could, and a pool would run dry.
 */
public final class LateResult {
  private LateResult() {}

  /**
   * Closes the result, unless it is kept in a field: of the method's class or object, which opened
   * it for later calls too, or of a data source that gives everybody the same connection.
   *
   * @param openings how the body came by the result
   */
  public static void close(List<Resource> openings, Class<?> owner, @Nullable Object self) {
    Object result = openings.get(0).value();
    boolean shared = holds(self == null ? owner : self.getClass(), self, result);
    for (Resource opening : openings) {
      Object source = opening.source();
      shared |= source != null && holds(source.getClass(), source, result);
    }
    try {
      if (!shared) {
        openings.get(0).closer().close();
      }
    } catch (Exception nobodyToTell) {
      // The call has gone on without it.
    }
  }

  private static boolean holds(Class<?> holderType, @Nullable Object holder, Object value) {
    try {
      for (Class<?> type = holderType; type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if ((holder != null || Modifier.isStatic(field.getModifiers()))
              && field.getType().isInstance(value)
              && field.trySetAccessible()
              && field.get(holder) == value) {
            return true;
          }
        }
      }
      return false;
    } catch (IllegalAccessException | LinkageError unknown) {
      return true;
    }
  }
}
