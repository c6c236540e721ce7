package dev.fusebox.core.invoke;

import dev.fusebox.control.text.Flags;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import dev.fusebox.core.invoke.MemberRefs.Returns;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result that a setting gives as text: {@code null}, {@code empty}, or a value such as 42. */
public final class Literal {
  private Literal() {}

  /**
   * Reads a literal for a method. Each caller gets a collection of its own, which it may change.
   *
   * @param type the result's class as source code writes it; for an asynchronous method, the class
   *     of what it completes with
   * @throws IllegalArgumentException if the method cannot return it
   */
  public static Supplier<@Nullable Object> parse(String text, Returns returns, String type) {
    boolean empty = text.equalsIgnoreCase("empty");
    boolean nothing = empty || text.equalsIgnoreCase("null");
    boolean publisher = returns == Returns.SINGLE || returns == Returns.STREAM;
    if (nothing && (publisher || type.equals("void") || type.equals("java.lang.Void"))) {
      return () -> null;
    }
    if (returns == Returns.STREAM) {
      throw new IllegalArgumentException("a stream of values can only be empty");
    }
    if (empty) {
      return empty(type);
    }
    // The name of a primitive type has no package.
    if (nothing && !type.contains(".") && !type.endsWith("]")) {
      throw new IllegalArgumentException("a result of type " + type + " cannot be null");
    }
    Object value = nothing ? null : value(text, type);
    return () -> value;
  }

  private static Supplier<@Nullable Object> empty(String type) {
    return switch (type) {
      case "java.lang.String", "java.lang.CharSequence" -> () -> "";
      case "java.util.Optional" -> Optional::empty;
      case "java.util.OptionalInt" -> OptionalInt::empty;
      case "java.util.OptionalLong" -> OptionalLong::empty;
      case "java.util.OptionalDouble" -> OptionalDouble::empty;
      case "java.lang.Iterable", "java.util.Collection", "java.util.List", "java.util.ArrayList" ->
          ArrayList::new;
      case "java.util.Set", "java.util.HashSet", "java.util.LinkedHashSet" -> LinkedHashSet::new;
      case "java.util.Map", "java.util.HashMap", "java.util.LinkedHashMap" -> LinkedHashMap::new;
      case "java.util.SortedSet", "java.util.NavigableSet", "java.util.TreeSet" -> TreeSet::new;
      case "java.util.SortedMap", "java.util.NavigableMap", "java.util.TreeMap" -> TreeMap::new;
      case "java.util.Queue", "java.util.Deque" -> ArrayDeque::new;
      case "java.util.Iterator" -> Collections::emptyIterator;
      case "java.util.stream.Stream" -> Stream::empty;
      case "byte[]" -> () -> new byte[0];
      case "int[]" -> () -> new int[0];
      case "long[]" -> () -> new long[0];
      case "double[]" -> () -> new double[0];
      case "java.lang.String[]" -> () -> new String[0];
      default ->
          throw new IllegalArgumentException(
              "a result of type " + type + " has no empty value; give null or a literal");
    };
  }

  private static Object value(String text, String type) {
    try {
      return switch (type) {
        case "java.lang.String", "java.lang.CharSequence", "java.lang.Object" -> unquoted(text);
        case "boolean", "java.lang.Boolean" -> Flags.parse(text);
        case "byte", "java.lang.Byte" -> Numbers.parse(text).byteValueExact();
        case "short", "java.lang.Short" -> Numbers.parse(text).shortValueExact();
        case "int", "java.lang.Integer" -> Numbers.parse(text).intValueExact();
        case "long", "java.lang.Long" -> Numbers.parse(text).longValueExact();
        case "float", "java.lang.Float" -> Numbers.parse(text).floatValue();
        case "double", "java.lang.Double" -> Numbers.parse(text).doubleValue();
        case "java.math.BigDecimal" -> Numbers.parse(text);
        case "java.math.BigInteger" -> Numbers.parse(text).toBigIntegerExact();
        default ->
            throw new IllegalArgumentException(
                "a result of type " + type + " has no literal; give null or empty");
      };
    } catch (ArithmeticException outOfRange) {
      throw new IllegalArgumentException(
          Names.quote(text) + " does not fit the type " + type, outOfRange);
    }
  }

  /** Double quotes let text be the word null or empty itself. */
  private static String unquoted(String text) {
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
        ? text.substring(1, text.length() - 1)
        : text;
  }
}
