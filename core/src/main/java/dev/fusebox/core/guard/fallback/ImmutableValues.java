package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.reflect.Fields;
import dev.fusebox.core.reflect.TypeNames;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Date;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the objects, such as strings and numbers, that refer to nothing that would need
 * copying, and estimates their size on the heap.
 */
final class ImmutableValues {
  /** An object's header and a few fields, or an entry of a map. */
  static final int OBJECT_BYTES = 48;

  static final int REFERENCE_BYTES = 8;

  private static final TypeNames IMMUTABLE =
      new TypeNames(
          "java.io.File",
          "java.lang.Boolean",
          "java.lang.Byte",
          "java.lang.Character",
          "java.lang.Class",
          "java.lang.Double",
          "java.lang.Float",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Short",
          "java.lang.String",
          "java.math.BigDecimal",
          "java.math.BigInteger",
          "java.math.MathContext",
          "java.net.InetAddress",
          "java.net.InetSocketAddress",
          "java.net.URI",
          "java.net.URL",
          "java.net.http.HttpHeaders",
          "java.nio.charset.Charset",
          "java.nio.file.Path",
          "java.nio.file.attribute.FileTime",
          "java.time.Clock",
          "java.time.ZoneId",
          "java.time.format.DateTimeFormatter",
          "java.time.temporal.TemporalAccessor",
          "java.time.temporal.TemporalAmount",
          "java.util.Currency",
          "java.util.Locale",
          "java.util.OptionalDouble",
          "java.util.OptionalInt",
          "java.util.OptionalLong",
          "java.util.UUID",
          "java.util.regex.Pattern",
          "javax.xml.namespace.QName");

  private ImmutableValues() {}

  /** Whether an object can be shared as it is. */
  static boolean isImmutable(Object object) {
    return object instanceof Enum
        || (Fields.isJdk(object.getClass()) && IMMUTABLE.includes(object.getClass()));
  }

  /** A copy of an array of primitives, a date or the like; null for any other object. */
  @SuppressWarnings("JavaUtilDate") // The application chooses the types.
  static @Nullable Object copy(Object object) {
    Class<?> type = object.getClass();
    if (type.isArray() && type.getComponentType().isPrimitive()) {
      int length = Array.getLength(object);
      Object copy = Array.newInstance(type.getComponentType(), length);
      System.arraycopy(object, 0, copy, 0, length);
      return copy;
    } else if (!Fields.isJdk(type)) {
      return null;
    } else if (object instanceof Date date) {
      return date.clone();
    } else if (object instanceof Calendar calendar) {
      return calendar.clone();
    } else if (object instanceof TimeZone zone) {
      return zone.clone();
    }
    return object instanceof BitSet bits ? bits.clone() : null;
  }

  /**
   * A generous estimate of the heap that an object takes, without the objects that it refers to.
   */
  static long bytes(Object object) {
    long contents = 0;
    if (object instanceof CharSequence text && Fields.isJdk(object.getClass())) {
      contents = 2L * text.length();
    } else if (object instanceof byte[] || object instanceof boolean[]) {
      contents = Array.getLength(object);
    } else if (object instanceof char[] || object instanceof short[]) {
      contents = 2L * Array.getLength(object);
    } else if (object instanceof int[] || object instanceof float[]) {
      contents = 4L * Array.getLength(object);
    } else if (object.getClass().isArray()) {
      contents = 8L * Array.getLength(object);
    } else if (object instanceof BigInteger number) {
      contents = number.bitLength() / 8;
    } else if (object instanceof BigDecimal number) {
      contents = (long) OBJECT_BYTES + number.precision();
    } else if (object instanceof BitSet bits) {
      contents = bits.size() / 8;
    } else if (object instanceof Calendar) {
      contents = 10 * OBJECT_BYTES;
    } else if (object instanceof URI uri) {
      contents = 4L * uri.toString().length();
    }
    return OBJECT_BYTES + contents;
  }
}
