package dev.fusebox.integrations.redis;

import dev.fusebox.core.guard.key.Keys;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a rate limit's key into text for Redis, so that equal keys give the same text in every JVM,
 * and unequal ones different text. That rules out hash codes, and the order in which a set or a map
 * gives its contents. The spelling is part of the stored format.
 */
final class KeyText {
  private static final int DEEPEST = 8;

  private final Consumer<String> onUnstable;

  /** The listener hears the name of a class that has no text of its own, each time one is met. */
  KeyText(Consumer<String> onUnstable) {
    this.onUnstable = onUnstable;
  }

  String of(@Nullable Object key) {
    return Keys.bounded(spell(key, 0));
  }

  private String spell(@Nullable Object key, int depth) {
    if (key == null) {
      return "null";
    }
    if (key instanceof CharSequence || key instanceof Number) {
      return "=" + key;
    }
    if (key instanceof Enum<?> constant) {
      return "=" + constant.name();
    }
    if (depth == DEEPEST) {
      onUnstable.accept(key.getClass().getName());
      return "...";
    }
    Collection<?> parts = parts(key);
    if (parts == null) {
      String text = String.valueOf(key);
      if (text.equals(key.getClass().getName() + "@" + Integer.toHexString(key.hashCode()))) {
        onUnstable.accept(key.getClass().getName());
      }
      return "=" + text;
    }
    List<String> spelt = new ArrayList<>();
    for (Object part : parts) {
      String text = Keys.bounded(spell(part, depth + 1));
      spelt.add(text.length() + ":" + text);
    }
    if (parts instanceof Set) {
      Collections.sort(spelt);
    }
    return "(" + String.join(",", spelt) + ")";
  }

  /** What a key is made of; null if it must speak for itself. */
  private static @Nullable Collection<?> parts(Object key) {
    if (key instanceof Collection<?> items) {
      return items;
    }
    if (key instanceof Map<?, ?> map) {
      return map.entrySet();
    }
    List<@Nullable Object> parts = new ArrayList<>();
    if (key instanceof Map.Entry<?, ?> entry) {
      parts.add(entry.getKey());
      parts.add(entry.getValue());
    } else if (key instanceof Optional<?> optional) {
      optional.ifPresent(parts::add);
    } else if (key.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(key); i++) {
        parts.add(Array.get(key, i));
      }
    } else {
      return key instanceof Record ? components(key) : null;
    }
    return parts;
  }

  private static @Nullable List<@Nullable Object> components(Object record) {
    List<@Nullable Object> values = new ArrayList<>();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      Method accessor = component.getAccessor();
      if (!accessor.trySetAccessible()) {
        return null;
      }
      try {
        values.add(accessor.invoke(record));
      } catch (ReflectiveOperationException e) {
        return null;
      }
    }
    return values;
  }
}
