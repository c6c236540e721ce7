package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.guard.retry.SingleUseArguments;
import dev.fusebox.core.reflect.Fields;
import dev.fusebox.core.reflect.TypeNames;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.AbstractCollection;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How to read the state of one class of the application or of a library, and how to make one. */
final class ObjectLayout {
  /** Their state is not in their fields, or changes by itself. */
  private static final TypeNames LIVE =
      new TypeNames(
          "java.lang.AutoCloseable",
          "java.util.concurrent.CompletionStage",
          "java.util.concurrent.Executor",
          "java.util.concurrent.Flow$Publisher",
          "java.util.concurrent.Future",
          "org.reactivestreams.Publisher");

  /** The JDK's classes that add no state to a subclass. */
  private static final Set<Class<?>> STATELESS_BASES =
      Set.of(
          Object.class,
          Record.class,
          Number.class,
          AbstractCollection.class,
          AbstractList.class,
          AbstractSet.class,
          AbstractMap.class);

  /** Those whose state is their elements, unless a subclass overrides {@link #ELEMENT_METHODS}. */
  private static final Set<Class<?>> COLLECTION_BASES =
      Set.of(
          ArrayList.class,
          LinkedList.class,
          HashSet.class,
          LinkedHashSet.class,
          HashMap.class,
          LinkedHashMap.class);

  private static final Set<String> ELEMENT_METHODS = Set.of("add", "put", "iterator", "entrySet");

  /** They are accessible. A record's are in the order of its components. */
  final List<Field> fields;

  /** Whether it extends one of the JDK's collections, and so has elements beside its fields. */
  final boolean hasElements;

  /** Whether it extends the JDK's immutable map entry, as the entries of Guava's maps do. */
  final boolean isEntry;

  /** Whether nothing in the object itself can change. What it refers to still may. */
  final boolean isFinal;

  /** Whether the class has an {@code equals} of its own. */
  final boolean definesEquals;

  private final Class<?> type;
  private final Class<?> base;
  private volatile @Nullable Constructor<?> constructor;

  /**
   * Examines a class.
   *
   * @throws Uncopyable if its fields do not hold its state, or cannot be read
   */
  ObjectLayout(Class<?> type, Lookup guarded) throws ReflectiveOperationException {
    this.type = type;
    if (LIVE.includes(type) || SingleUseArguments.isStream(type)) {
      throw new Uncopyable(type, "is a stream, an open resource or work in progress");
    }
    Class<?> ancestor = type;
    boolean overridesElementMethods = false;
    for (; !Fields.isJdk(ancestor); ancestor = ancestor.getSuperclass()) {
      for (Method method : ancestor.getDeclaredMethods()) {
        overridesElementMethods |= ELEMENT_METHODS.contains(method.getName());
      }
    }
    base = ancestor;
    hasElements = COLLECTION_BASES.contains(base) && !overridesElementMethods;
    isEntry = base == AbstractMap.SimpleImmutableEntry.class;
    if (!hasElements && !isEntry && !STATELESS_BASES.contains(base)) {
      throw new Uncopyable(type, "keeps its state inside the JDK");
    }
    fields = type.isRecord() ? componentFields(type) : Fields.of(type);
    for (Field field : fields) {
      if (!Fields.open(field, guarded)) {
        throw new Uncopyable(type, "is in a package that its module does not open");
      }
    }
    isFinal = !hasElements && fields.stream().allMatch(f -> Modifier.isFinal(f.getModifiers()));
    definesEquals = type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
  }

  private static List<Field> componentFields(Class<?> record) throws NoSuchFieldException {
    List<Field> fields = new ArrayList<>();
    for (RecordComponent component : record.getRecordComponents()) {
      fields.add(record.getDeclaredField(component.getName()));
    }
    return fields;
  }

  /**
   * Makes a record from its components, or any other object with its fields still unset. An entry
   * takes its key and value.
   */
  Object create(@Nullable Object... components) throws ReflectiveOperationException {
    Constructor<?> known = constructor;
    if (known == null) {
      known = type.isRecord() ? canonicalConstructor() : bypassingConstructor();
      known.setAccessible(true);
      constructor = known;
    }
    return known.newInstance(components);
  }

  private Constructor<?> canonicalConstructor() throws NoSuchMethodException {
    return type.getDeclaredConstructor(
        Arrays.stream(type.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new));
  }

  private Constructor<?> constructorWithoutParameters() {
    try {
      return type.getDeclaredConstructor();
    } catch (NoSuchMethodException e) {
      throw new Uncopyable(
          type, "needs a constructor without parameters, or --add-modules jdk.unsupported");
    }
  }

  /**
   * A constructor that runs none of the application's code, such as deserialization uses. The JDK
   * exports this factory for libraries, but javac warns of any direct use.
   */
  private Constructor<?> bypassingConstructor() throws ReflectiveOperationException {
    Class<?> factory;
    try {
      factory = Class.forName("sun.reflect.ReflectionFactory");
    } catch (ClassNotFoundException modularApplication) {
      return constructorWithoutParameters();
    }
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                isEntry
                    ? base.getConstructor(Object.class, Object.class)
                    : (hasElements ? base : Object.class).getConstructor());
  }
}
