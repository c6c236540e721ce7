package dev.fusebox.core.request;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The names of the request headers that faults are held to. A request copies just these when it
 * starts, because a server reuses its own request object while work for the request still runs.
 */
public final class HeldHeaders {
  private static volatile String[] names = {};
  private static volatile @Nullable Marker marker;

  /**
   * Every call reads it. Work for a marked request comes after a read of the marker, so sees it.
   */
  private static boolean any;

  private HeldHeaders() {}

  /** Reads a header from the server's own request. */
  @FunctionalInterface
  public interface Source {
    @Nullable String header(String name) throws ReflectiveOperationException;
  }

  /** Tells a tester's request by the headers that it has copied. */
  @FunctionalInterface
  public interface Marker {
    /** Returns the request's {@linkplain InboundRequest#mark mark}, or null for none. */
    @Nullable Object mark(Map<String, String> headers);
  }

  /** Sets the headers that requests copy from now on, and what marks those that have one. */
  public static void set(Collection<String> held, Marker marking) {
    any = !held.isEmpty();
    marker = held.isEmpty() ? null : marking;
    names = held.toArray(new String[0]);
  }

  /** Whether any request could be marked. */
  public static boolean any() {
    return any;
  }

  static @Nullable Object mark(Map<String, String> copied) {
    Marker current = copied.isEmpty() ? null : marker;
    return current == null ? null : current.mark(copied);
  }

  static Map<String, String> copy(Source source) {
    Map<String, String> copied = null;
    for (String name : names) {
      String value = read(source, name);
      if (value != null) {
        if (copied == null) {
          copied = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        }
        copied.put(name, value);
      }
    }
    return copied == null ? Map.of() : copied;
  }

  private static @Nullable String read(Source source, String name) {
    try {
      return source.header(name);
    } catch (ReflectiveOperationException unreadable) {
      return null;
    }
  }
}
