package dev.fusebox.core.guard.fallback;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes an empty collection or map that behaves as a given one of the JDK does. */
@SuppressWarnings("JdkObsolete") // The application chooses the types.
final class JdkCollections {
  private static final Map<Class<?>, Supplier<Object>> PLAIN =
      Map.ofEntries(
          Map.entry(ArrayList.class, ArrayList::new),
          Map.entry(LinkedList.class, LinkedList::new),
          Map.entry(ArrayDeque.class, ArrayDeque::new),
          Map.entry(Vector.class, Vector::new),
          Map.entry(Stack.class, Stack::new),
          Map.entry(CopyOnWriteArrayList.class, CopyOnWriteArrayList::new),
          Map.entry(CopyOnWriteArraySet.class, CopyOnWriteArraySet::new),
          Map.entry(ConcurrentLinkedQueue.class, ConcurrentLinkedQueue::new),
          Map.entry(ConcurrentLinkedDeque.class, ConcurrentLinkedDeque::new),
          Map.entry(HashSet.class, HashSet::new),
          Map.entry(LinkedHashSet.class, LinkedHashSet::new),
          Map.entry(ConcurrentHashMap.KeySetView.class, ConcurrentHashMap::newKeySet),
          Map.entry(HashMap.class, HashMap::new),
          Map.entry(LinkedHashMap.class, LinkedHashMap::new),
          Map.entry(Hashtable.class, Hashtable::new),
          Map.entry(ConcurrentHashMap.class, ConcurrentHashMap::new));

  private JdkCollections() {}

  /** Whether not even the code that made a collection can change it. */
  static boolean isImmutable(Object collection) {
    String name = collection.getClass().getName();
    return name.startsWith("java.util.ImmutableCollections$")
        || name.startsWith("java.util.Collections$Empty")
        || name.startsWith("java.util.Collections$Singleton");
  }

  /**
   * An empty collection of the same class. For a view or a wrapper, whose class is private, it is
   * one with the same interface and order.
   */
  static Object emptyLike(Object original) {
    Class<?> type = original.getClass();
    Supplier<Object> plain = PLAIN.get(type);
    if (plain != null) {
      return plain.get();
    } else if (original instanceof EnumSet<?> set) {
      Set<?> empty = set.clone();
      empty.clear();
      return empty;
    } else if (original instanceof EnumMap<?, ?> map) {
      Map<?, ?> empty = map.clone();
      empty.clear();
      return empty;
    } else if (original instanceof Properties properties) {
      Map<?, ?> empty = (Map<?, ?>) properties.clone();
      empty.clear();
      return empty;
    } else if (original instanceof PriorityQueue<?> queue) {
      return new PriorityQueue<>(queue.comparator());
    } else if (original instanceof ConcurrentSkipListMap<?, ?> map) {
      return new ConcurrentSkipListMap<>(map.comparator());
    } else if (original instanceof ConcurrentSkipListSet<?> set) {
      return new ConcurrentSkipListSet<>(set.comparator());
    } else if (type == TreeMap.class || type == TreeSet.class || isView(type)) {
      return emptyWithInterfaceOf(original);
    }
    throw new Uncopyable(type, "keeps its state inside the JDK");
  }

  private static boolean isView(Class<?> type) {
    return type.getEnclosingClass() != null && type.getPackageName().startsWith("java.util");
  }

  /** An empty list, set or map with the same order. */
  static Object emptyWithInterfaceOf(Object original) {
    if (original instanceof SortedMap<?, ?> map) {
      return new TreeMap<>(map.comparator());
    } else if (original instanceof SortedSet<?> set) {
      return new TreeSet<>(set.comparator());
    } else if (original instanceof Map<?, ?> map) {
      Comparator<?> order = comparatorBehind(map.keySet());
      return order == null ? new LinkedHashMap<>() : new TreeMap<>(order);
    } else if (original instanceof Set<?> set) {
      Comparator<?> order = comparatorBehind(set);
      return order == null ? new LinkedHashSet<>() : new TreeSet<>(order);
    }
    return original instanceof Queue ? new LinkedList<>() : new ArrayList<>();
  }

  /** A wrapper hides that its set is sorted, perhaps ignoring case. Its spliterator does not. */
  private static @Nullable Comparator<?> comparatorBehind(Set<?> set) {
    Spliterator<?> elements = set.spliterator();
    return elements.hasCharacteristics(Spliterator.SORTED) ? elements.getComparator() : null;
  }

  /** The collection that stands for the original: the given one, read-only if the original is. */
  static Object viewLike(Object original, Object copy) {
    if (!isImmutable(original)
        && !original.getClass().getName().startsWith("java.util.Collections$Unmodifiable")) {
      return copy;
    } else if (copy instanceof NavigableMap<?, ?> map) {
      return Collections.unmodifiableNavigableMap(map);
    } else if (copy instanceof Map<?, ?> map) {
      return Collections.unmodifiableMap(map);
    } else if (copy instanceof NavigableSet<?> set) {
      return Collections.unmodifiableNavigableSet(set);
    } else if (copy instanceof Set<?> set) {
      return Collections.unmodifiableSet(set);
    }
    return Collections.unmodifiableList((List<?>) copy);
  }
}
