package dev.fusebox.core.guard.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ref.WeakReference;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Converts the argument that a guard is keyed by into the key under which the guard stores its
 * state.
 */
public final class Keys {
  /** Longer text is kept as its digest, so that callers do not choose how much memory it takes. */
  public static final int LONGEST_TEXT = 128;

  private static final Object NULL = new Object();

  private Keys() {}

  /**
   * An object that is equal for equal arguments and whose hash never changes. Null is a key like
   * any other; arrays and text of any class are compared by content.
   */
  public static Object of(@Nullable Object argument) {
    if (argument instanceof String text) {
      return bounded(text);
    }
    if (argument instanceof Long || argument instanceof Integer || argument instanceof UUID) {
      return argument;
    }
    if (argument == null) {
      return NULL;
    }
    if (argument instanceof CharSequence) {
      return bounded(argument.toString());
    }
    IdentityKeys.note(argument);
    return new Given(argument);
  }

  /** The text, or if it is long a digest that is itself too long to be any other key. */
  public static String bounded(String text) {
    return text.length() <= LONGEST_TEXT ? text : "#" + hex("SHA-512", text);
  }

  /** A key for text that must not be kept. */
  public static String digest(String text) {
    return hex("SHA-256", text);
  }

  private static String hex(String algorithm, String text) {
    try {
      byte[] digest = MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * The form of a key that a table may keep after its call is over. It equals the key, and does not
   * keep an application that has been undeployed in memory.
   */
  public static Object toKeep(Object key) {
    return key instanceof Given given && given.argument.getClass().getClassLoader() != null
        ? new Kept(given)
        : key;
  }

  /** Keeps its first hash, so that an argument that is changed later can still be removed. */
  private abstract static class Held {
    final int hash;

    Held(int hash) {
      this.hash = hash;
    }

    abstract @Nullable Object argument();

    @Override
    public final boolean equals(@Nullable Object other) {
      Object argument = argument();
      return other == this
          || (argument != null
              && other instanceof Held held
              && Objects.deepEquals(argument, held.argument()));
    }

    @Override
    public final int hashCode() {
      return hash;
    }
  }

  private static final class Given extends Held {
    final Object argument;

    Given(Object argument) {
      super(
          argument.getClass().isArray()
              ? Arrays.deepHashCode(new Object[] {argument})
              : argument.hashCode());
      this.argument = argument;
    }

    @Override
    Object argument() {
      return argument;
    }
  }

  /** Its argument is held by the argument's own class, for as long as this key's token lives. */
  private static final class Kept extends Held {
    private static final ClassValue<Map<Object, Object>> ARGUMENTS =
        new ClassValue<>() {
          @Override
          protected Map<Object, Object> computeValue(Class<?> type) {
            return Collections.synchronizedMap(new WeakHashMap<>());
          }
        };

    private final Object token = new Object();
    private final WeakReference<Object> argument;

    Kept(Given key) {
      super(key.hash);
      argument = new WeakReference<>(key.argument);
      ARGUMENTS.get(key.argument.getClass()).put(token, key.argument);
    }

    @Override
    @Nullable Object argument() {
      return argument.get();
    }
  }
}
