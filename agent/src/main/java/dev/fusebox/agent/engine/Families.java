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
  /** The names of the classes with a woven override, each with a count; by key or by reference. */
  private final Map<String, Map<String, Integer>> overriders = new HashMap<>();

  /** The annotated methods that a woven proxy or class implements, each with a count. */
  private final Map<String, Integer> implemented = new HashMap<>();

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
        count(of(key), method.holderName(), change);
      }
    }
  }

  private static void count(Map<String, Integer> counts, String key, int change) {
    if (counts.put(key, counts.getOrDefault(key, 0) + change) != null && counts.get(key) == 0) {
      counts.remove(key);
    }
  }

  private Map<String, Integer> of(String key) {
    Map<String, Integer> classes = overriders.get(key);
    if (classes == null) {
      classes = new ConcurrentHashMap<>();
      overriders.put(key, classes);
    }
    return classes;
  }

  /** Whether a woven method inherits this one's annotations. */
  boolean isImplemented(Candidate annotated) {
    return implemented.containsKey(annotated.reference());
  }

  /** Whether a proxy's method has a real implementation. */
  boolean isShadowed(Candidate method) {
    return method.isProxy() && !of(method.reference()).isEmpty();
  }

  @Nullable Overriders overridersOf(Candidate method) {
    if (method.isProxy()) {
      Map<String, Integer> implementations = of(method.reference());
      return self -> !implementations.isEmpty();
    }
    return method.isAnnotated() && method.canBeOverridden()
        ? new Subclasses(method.holderName(), of(method.overrideKeys().get(0)))
        : null;
  }

  private record Subclasses(String holder, Map<String, Integer> overriding) implements Overriders {
    @Override
    public boolean hasGuarded(@Nullable Object self) {
      if (overriding.isEmpty() || self == null) {
        return false;
      }
      boolean overridden = false;
      for (Class<?> type = self.getClass(); type != null; type = type.getSuperclass()) {
        if (type.getName().equals(holder)) {
          return overridden;
        }
        overridden = overridden || overriding.containsKey(type.getName());
      }
      // The holder is an interface, and this is its default method.
      return overridden || overridesDefault(self.getClass());
    }

    private boolean overridesDefault(@Nullable Class<?> type) {
      if (type == null || type.getName().equals(holder)) {
        return false;
      }
      for (Class<?> face : type.getInterfaces()) {
        if (overriding.containsKey(face.getName()) ? extendsHolder(face) : overridesDefault(face)) {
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
