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

  private HeldHeaders() {}

  /** Reads a header from the server's own request. */
  @FunctionalInterface
  public interface Source {
    @Nullable String header(String name) throws ReflectiveOperationException;
  }

  /** Sets the headers that requests copy from now on. */
  public static void set(Collection<String> held) {
    names = held.toArray(new String[0]);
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
