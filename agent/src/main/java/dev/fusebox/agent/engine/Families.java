package dev.fusebox.agent.engine;

import dev.fusebox.agent.pipeline.Overriders;
import dev.fusebox.agent.weave.Candidate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which woven methods override or implement which annotated ones.
 *
 * <p>An annotated method is woven, and so is each override. If the method runs on an object whose
 * class has such an override, it was reached through {@code super}, and is not guarded again. A
 * proxy is guarded only while no class implements its method, since it may delegate to one.
 */
final class Families {
  /** The classes with a woven override, by the method's key or its reference. */
  private final Map<String, Family> overriders = new HashMap<>();

  /** The annotated methods that a woven proxy or class implements, each with a count. */
  private final Map<String, Integer> implemented = new HashMap<>();

  /**
   * The names of classes, each with a count. Calls read the flag, which is cheaper than the map.
   */
  private static final class Family {
    final Map<String, Integer> classes = new ConcurrentHashMap<>();
    volatile boolean hasMembers;
  }

  void add(Candidate method) {
    count(method, 1);
  }

  void remove(Candidate method) {
    count(method, -1);
  }

  private void count(Candidate method, int change) {
    List<String> keys = new ArrayList<>(method.implemented());
    for (String reference : keys) {
      count(implemented, reference, change);
    }
    if (!keys.isEmpty() && !method.isProxy()) {
      keys.addAll(method.overrideKeys());
      for (String key : keys) {
        Family family = of(key);
        count(family.classes, method.holderName(), change);
        family.hasMembers = !family.classes.isEmpty();
      }
    }
  }

  private static void count(Map<String, Integer> counts, String key, int change) {
    if (counts.put(key, counts.getOrDefault(key, 0) + change) != null && counts.get(key) == 0) {
      counts.remove(key);
    }
  }

  private Family of(String key) {
    Family family = overriders.get(key);
    if (family == null) {
      family = new Family();
      overriders.put(key, family);
    }
    return family;
  }

  /** Whether a woven method inherits this one's annotations. */
  boolean isImplemented(Candidate annotated) {
    return implemented.containsKey(annotated.reference());
  }

  /** Whether a proxy's method has a real implementation. */
  boolean isShadowed(Candidate method) {
    return method.isProxy() && of(method.reference()).hasMembers;
  }

  @Nullable Overriders overridersOf(Candidate method) {
    if (method.isProxy()) {
      Family implementations = of(method.reference());
      return self -> implementations.hasMembers;
    }
    return method.isAnnotated() && method.canBeOverridden()
        ? new Subclasses(method.holderName(), of(method.overrideKeys().get(0)))
        : null;
  }

  private record Subclasses(String holder, Family overriding) implements Overriders {
    @Override
    public boolean hasGuarded(@Nullable Object self) {
      if (!overriding.hasMembers || self == null) {
        return false;
      }
      boolean overridden = false;
      for (Class<?> type = self.getClass(); type != null; type = type.getSuperclass()) {
        if (type.getName().equals(holder)) {
          return overridden;
        }
        overridden = overridden || overriding.classes.containsKey(type.getName());
      }
      // The holder is an interface, and this is its default method.
      return overridden || overridesDefault(self.getClass());
    }

    private boolean overridesDefault(@Nullable Class<?> type) {
      if (type == null || type.getName().equals(holder)) {
        return false;
      }
      for (Class<?> face : type.getInterfaces()) {
        if (overriding.classes.containsKey(face.getName())
            ? extendsHolder(face)
            : overridesDefault(face)) {
          return true;
        }
      }
      return overridesDefault(type.getSuperclass());
    }

    private boolean extendsHolder(Class<?> face) {
      for (Class<?> parent : face.getInterfaces()) {
        if (parent.getName().equals(holder) || extendsHolder(parent)) {
          return true;
        }
      }
      return false;
    }
  }
}
