package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.reflect.Fields;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Copies an object graph so that the copy shares nothing changeable with the original.
 *
 * <p>The JDK's collections are refilled element by element, records are built by their
 * constructors, and other objects are copied field by field. An object that is immutable through
 * and through is shared, so constants keep their identity. A changeable object is registered before
 * its contents are copied, and every cycle passes through one, so cycles close on the copy.
 *
 * <p>A record's constructor or a set's hashing may meet an object that is only half copied. So both
 * are checked at the end, and a copy that fails the check is {@link Uncopyable}.
 */
@SuppressWarnings("unchecked") // Each collection gets back copies of its own elements.
final class DeepCopy {
  private final ObjectLayouts layouts;
  private final GraphSizeLimit allowance;
  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
  private final List<Check> checks = new ArrayList<>();

  private record Check(Class<?> type, BooleanSupplier passes) {}

  private DeepCopy(ObjectLayouts layouts, GraphSizeLimit allowance) {
    this.layouts = layouts;
    this.allowance = allowance;
  }

  static @Nullable Object of(
      @Nullable Object original, ObjectLayouts layouts, GraphSizeLimit allowance)
      throws ReflectiveOperationException {
    DeepCopy walk = new DeepCopy(layouts, allowance);
    Object copy = walk.copy(original);
    for (Check check : walk.checks) {
      if (!check.passes.getAsBoolean()) {
        throw new Uncopyable(check.type, "does not come out the same when it is copied");
      }
    }
    return copy;
  }

  private @Nullable Object copy(@Nullable Object given) throws ReflectiveOperationException {
    if (given == null) {
      return null;
    }
    Object original = Hibernate.unproxy(given);
    Object known = copies.get(original);
    if (known != null) {
      return known;
    }
    allowance.spend(ImmutableValues.bytes(original));
    // A comparator that is a lambda is behaviour rather than data.
    Class<?> type = original.getClass();
    if (ImmutableValues.isImmutable(original)
        || (original instanceof Comparator && (type.isHidden() || Fields.isJdk(type)))) {
      return original;
    }
    allowance.descend();
    Object copy = copyByKind(original);
    allowance.ascend();
    // A record in a cycle is built twice. The inner one stands, since the cycle refers to it.
    return Objects.requireNonNullElse(copies.putIfAbsent(original, copy), copy);
  }

  private Object copyByKind(Object original) throws ReflectiveOperationException {
    Object value = ImmutableValues.copy(original);
    if (value != null) {
      return value;
    } else if (original instanceof Object[] array) {
      return copyArray(array);
    } else if (Hibernate.isLoadedCollection(original)) {
      return copyCollection(original, JdkCollections.emptyWithInterfaceOf(original));
    } else if (Fields.isJdk(original.getClass())) {
      return copyJdkObject(original);
    }
    ObjectLayout layout = layouts.of(original.getClass());
    allowance.spend((long) ImmutableValues.REFERENCE_BYTES * layout.fields.size());
    if (layout.fields.isEmpty() && !layout.hasElements && !layout.isEntry) {
      return original;
    }
    return original instanceof Record ? copyRecord(original, layout) : copyFields(original, layout);
  }

  private Object copyArray(@Nullable Object[] array) throws ReflectiveOperationException {
    if (array.length == 0) {
      return array;
    }
    @Nullable Object[] copy =
        (Object[]) Array.newInstance(array.getClass().getComponentType(), array.length);
    copies.put(array, copy);
    for (int i = 0; i < array.length; i++) {
      copy[i] = copy(array[i]);
    }
    return copy;
  }

  @SuppressWarnings("UnnecessaryStringBuilder") // The copy must have the same class.
  private Object copyJdkObject(Object original) throws ReflectiveOperationException {
    if (original instanceof Collection || original instanceof Map) {
      return copyCollection(original, JdkCollections.emptyLike(original));
    } else if (original instanceof Optional<?> optional) {
      Object content = copy(optional.orElse(null));
      return content == optional.orElse(null) ? optional : Optional.ofNullable(content);
    } else if (original instanceof Map.Entry<?, ?> entry) {
      Object key = copy(entry.getKey());
      return original instanceof AbstractMap.SimpleImmutableEntry
          ? new AbstractMap.SimpleImmutableEntry<>(key, copy(entry.getValue()))
          : new AbstractMap.SimpleEntry<>(key, copy(entry.getValue()));
    } else if (original instanceof AtomicReference<?> reference) {
      return new AtomicReference<>(copy(reference.get()));
    } else if (original instanceof AtomicInteger number) {
      return new AtomicInteger(number.get());
    } else if (original instanceof AtomicLong number) {
      return new AtomicLong(number.get());
    } else if (original instanceof AtomicBoolean flag) {
      return new AtomicBoolean(flag.get());
    } else if (original instanceof StringBuilder text) {
      return new StringBuilder(text);
    }
    // The layout refuses all but a plain Object, and gives the reason.
    var unused = layouts.of(original.getClass());
    return original;
  }

  private Object copyCollection(Object original, Object empty) throws ReflectiveOperationException {
    Object copy = JdkCollections.viewLike(original, empty);
    copies.put(original, copy);
    if (!copyElements(original, empty) && JdkCollections.isImmutable(original)) {
      copies.put(original, original);
    }
    return copy;
  }

  /** Fills a collection or a map, and returns whether any element had to be copied. */
  private boolean copyElements(Object original, Object empty) throws ReflectiveOperationException {
    boolean changed = false;
    int count = 0;
    if (original instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        allowance.spend(ImmutableValues.OBJECT_BYTES);
        Object key = copy(entry.getKey());
        Object value = copy(entry.getValue());
        changed |= key != entry.getKey() || value != entry.getValue();
        ((Map<@Nullable Object, @Nullable Object>) empty).put(key, value);
        count++;
      }
    } else {
      for (Object element : (Collection<?>) original) {
        allowance.spend(
            empty instanceof ArrayList
                ? ImmutableValues.REFERENCE_BYTES
                : ImmutableValues.OBJECT_BYTES);
        Object copy = copy(element);
        changed |= copy != element;
        ((Collection<@Nullable Object>) empty).add(copy);
        count++;
      }
    }
    if (count != (empty instanceof Map<?, ?> map ? map.size() : ((Collection<?>) empty).size())) {
      throw new Uncopyable(original.getClass(), "does not come out the same when it is copied");
    }
    if (changed) {
      checkHashing(empty);
    }
    return changed;
  }

  private Object copyRecord(Object original, ObjectLayout layout)
      throws ReflectiveOperationException {
    @Nullable Object[] components = new Object[layout.fields.size()];
    boolean changed = false;
    for (int i = 0; i < components.length; i++) {
      Field field = layout.fields.get(i);
      Object component = field.get(original);
      components[i] = field.getType().isPrimitive() ? component : copy(component);
      changed |= components[i] != component;
    }
    if (!changed) {
      return original;
    }
    Object copy = layout.create(components);
    for (int i = 0; i < components.length; i++) {
      Object passed = components[i];
      Object stored = layout.fields.get(i).get(copy);
      // The constructor may store a defensive copy, but must not have changed the value.
      checks.add(new Check(original.getClass(), () -> Objects.deepEquals(passed, stored)));
    }
    return copy;
  }

  private Object copyFields(Object original, ObjectLayout layout)
      throws ReflectiveOperationException {
    if (original.getClass().isHidden()) {
      throw new Uncopyable("has a lambda, which cannot be copied");
    }
    Object copy =
        layout.isEntry && original instanceof Map.Entry<?, ?> entry
            ? layout.create(copy(entry.getKey()), copy(entry.getValue()))
            : layout.create();
    copies.put(original, copy);
    // The copy is whole from the start, in case a set in a cycle asks for its hash code.
    for (Field field : layout.fields) {
      field.set(copy, field.get(original));
    }
    boolean changed = layout.isEntry;
    for (Field field : layout.fields) {
      if (!field.getType().isPrimitive()) {
        Object value = field.get(copy);
        Object copied = copy(value);
        changed |= copied != value;
        field.set(copy, copied);
      }
    }
    if (layout.hasElements) {
      copyElements(original, copy);
    } else if (changed) {
      checkHashing(copy);
    } else if (layout.isFinal) {
      copies.put(original, original);
    }
    return copy;
  }

  /** Has it checked that a set or a map can still find each of its keys. */
  private void checkHashing(Object copy) {
    if (copy instanceof Set<?> set) {
      checks.add(new Check(copy.getClass(), () -> set.stream().allMatch(set::contains)));
    } else if (copy instanceof Map<?, ?> map) {
      checks.add(
          new Check(copy.getClass(), () -> map.keySet().stream().allMatch(map::containsKey)));
    }
  }
}
