package dev.fusebox.core.guard.key;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * The classes that have served as keys though they lack {@code equals} or {@code hashCode}. Each of
 * their objects has a limit to itself, which is rarely what was meant, so they are listed as
 * problems. Where a parameter's declared type shows the same, its guard is unusable instead.
 */
public final class IdentityKeys {
  private static final Set<String> SEEN = new ConcurrentSkipListSet<>();

  /** Has each class looked at once. The value is the JDK's, so it keeps no class loader alive. */
  private static final ClassValue<Boolean> LOOKED_AT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          if (isComparedByIdentity(type)) {
            SEEN.add(type.getName());
          }
          return true;
        }
      };

  private IdentityKeys() {}

  /** The binary names of the classes. */
  public static List<String> seen() {
    return List.copyOf(SEEN);
  }

  /** Starts the list afresh. */
  public static void forget() {
    SEEN.clear();
  }

  static void note(Object key) {
    var unused = LOOKED_AT.get(key.getClass());
  }

  private static boolean isComparedByIdentity(Class<?> type) {
    try {
      return !type.isArray()
          && type != Class.class
          && (type.getMethod("equals", Object.class).getDeclaringClass() == Object.class
              || type.getMethod("hashCode").getDeclaringClass() == Object.class)
          // A Kotlin object is the only one of its class.
          && Arrays.stream(type.getFields()).noneMatch(field -> field.getName().equals("INSTANCE"));
    } catch (NoSuchMethodException | LinkageError unreadable) {
      return false;
    }
  }
}
