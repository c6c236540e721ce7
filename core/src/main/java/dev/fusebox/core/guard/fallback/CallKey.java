package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.reflect.Fields;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a result is kept under: the object that was called, and the contents that the arguments had
 * at one moment, written out as a flat array. Changing an argument later does not change the key.
 *
 * <p>An object whose class has no {@code equals} must also be the very same object, since two
 * sessions or tokens may differ in nothing else.
 */
final class CallKey {
  private final @Nullable Object[] parts;
  private final int hash;

  private CallKey(@Nullable Object[] parts) {
    this.parts = parts;
    this.hash = Arrays.deepHashCode(parts);
  }

  static CallKey of(
      @Nullable Object receiver,
      List<@Nullable Object> values,
      ObjectLayouts layouts,
      GraphSizeLimit allowance)
      throws ReflectiveOperationException {
    Writer writer = new Writer(layouts, allowance);
    writer.parts.add(receiver == null ? null : new Identity(receiver));
    for (Object value : values) {
      writer.write(value, false);
    }
    return new CallKey(writer.parts.toArray());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CallKey key && hash == key.hash && Arrays.deepEquals(parts, key.parts);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** The parts that give the array its structure. No argument can be mistaken for one. */
  private enum Mark {
    LIST,
    SET,
    MAP,
    OPTIONAL,
    OBJECT,
    REPEATED,
    END
  }

  /** Equal for the very same object, which it does not keep alive. */
  private static final class Identity extends WeakReference<Object> {
    private final int hash;

    Identity(Object object) {
      super(object);
      hash = System.identityHashCode(object);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object object = get();
      return other instanceof Identity identity && object != null && identity.refersTo(object);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private static final class Writer {
    final List<@Nullable Object> parts = new ArrayList<>();
    private final ObjectLayouts layouts;
    private final GraphSizeLimit allowance;

    /** The objects that are being written, with where each began, so that a cycle ends. */
    private final IdentityHashMap<Object, Integer> open = new IdentityHashMap<>(4);

    Writer(ObjectLayouts layouts, GraphSizeLimit allowance) {
      this.layouts = layouts;
      this.allowance = allowance;
    }

    /**
     * Writes one object.
     *
     * @param byValue whether it is part of an object that has an {@code equals}
     */
    void write(@Nullable Object given, boolean byValue) throws ReflectiveOperationException {
      allowance.spend(
          ImmutableValues.REFERENCE_BYTES + (given == null ? 0 : ImmutableValues.bytes(given)));
      if (given == null || ImmutableValues.isImmutable(given)) {
        // Comparing two URLs would look up their hosts.
        parts.add(given instanceof URL url ? List.of(url.toExternalForm()) : given);
        return;
      }
      Object object = Hibernate.unproxy(given);
      Object value = ImmutableValues.copy(object);
      Integer began = open.get(object);
      if (value != null) {
        parts.add(value);
      } else if (began != null) {
        parts.add(Mark.REPEATED);
        parts.add(began);
      } else {
        allowance.descend();
        open.put(object, parts.size());
        writeContents(object, byValue);
        parts.add(Mark.END);
        open.remove(object);
        allowance.ascend();
      }
    }

    private void writeContents(Object object, boolean byValue) throws ReflectiveOperationException {
      boolean plain = Fields.isJdk(object.getClass()) || Hibernate.isLoadedCollection(object);
      if (object instanceof Object[] array) {
        writeElements(Arrays.asList(array), byValue);
      } else if (plain && (object instanceof Collection || object instanceof Map)) {
        writeElements(object, byValue);
      } else if (object instanceof Optional<?> optional) {
        parts.add(Mark.OPTIONAL);
        write(optional.orElse(null), byValue);
      } else if (object instanceof Map.Entry<?, ?> entry
          && (plain || layouts.of(object.getClass()).isEntry)) {
        writeElements(Collections.singletonMap(entry.getKey(), entry.getValue()), byValue);
      } else {
        ObjectLayout layout = layouts.of(object.getClass());
        parts.add(Mark.OBJECT);
        boolean identical = !layout.definesEquals && (!byValue || layout.fields.isEmpty());
        parts.add(identical ? new Identity(object) : object.getClass());
        // A record's equals leaves it to each component how that is compared.
        boolean fieldsByValue = byValue || !(object instanceof Record);
        for (Field field : layout.fields) {
          write(field.get(object), fieldsByValue);
        }
        if (layout.hasElements) {
          writeElements(object, byValue);
        }
      }
    }

    private void writeElements(Object container, boolean byValue)
        throws ReflectiveOperationException {
      if (container instanceof Map<?, ?> map) {
        parts.add(Mark.MAP);
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          write(entry.getKey(), byValue);
          write(entry.getValue(), byValue);
        }
      } else {
        parts.add(container instanceof Set ? Mark.SET : Mark.LIST);
        for (Object element : (Collection<?>) container) {
          write(element, byValue);
        }
      }
    }
  }
}
