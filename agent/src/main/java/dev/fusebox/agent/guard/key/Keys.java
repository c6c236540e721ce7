package dev.fusebox.agent.guard.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a table keeps in place of the argument that a guard is keyed by. */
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
    return argument instanceof CharSequence ? bounded(argument.toString()) : new Held(argument);
  }

  /** The text, or if it is long a digest that is itself too long to be any other key. */
  public static String bounded(String text) {
    if (text.length() <= LONGEST_TEXT) {
      return text;
    }
    try {
      byte[] digest = MessageDigest.getInstance("SHA-512").digest(text.getBytes(UTF_8));
      return "#" + HexFormat.of().formatHex(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Keeps its first hash, so that an argument that is changed later can still be removed. */
  private static final class Held {
    private final Object argument;
    private final int hash;

    Held(Object argument) {
      this.argument = argument;
      this.hash =
          argument.getClass().isArray()
              ? Arrays.deepHashCode(new Object[] {argument})
              : argument.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Held held && Objects.deepEquals(argument, held.argument);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
