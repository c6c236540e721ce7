package dev.fusebox.agent.hook;

import dev.fusebox.agent.weave.ClassScan;
import dev.fusebox.agent.weave.Hierarchy;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds which of a few wanted types a class extends or implements, at any depth. */
final class Supertypes {
  private final Set<String> wanted;

  /** For each loader and internal name, the wanted types among that type and its supertypes. */
  private final Attachments<ClassLoader, Map<String, Set<String>>> known = new Attachments<>();

  Supertypes(Set<String> wanted) {
    this.wanted = wanted;
  }

  /** For a class that is being defined, whose supertypes may not have loaded. */
  Set<String> of(ClassLoader loader, byte[] bytes) {
    Map<String, Set<String>> cache = known.get(loader);
    if (cache == null) {
      cache = known.attach(loader, new ConcurrentHashMap<>());
    }
    ClassScan scan = ClassScan.of(bytes);
    Set<String> found = above(scan, loader, cache);
    cache.put(scan.name(), including(scan.name(), found));
    return found;
  }

  private Set<String> above(ClassScan type, ClassLoader loader, Map<String, Set<String>> cache) {
    Set<String> found = Set.of();
    for (String name : type.supertypes()) {
      Set<String> inherited = cache.get(name);
      if (inherited == null) {
        // Of the JDK's own types only those of JDBC are hooked by subtype.
        boolean barren = name.startsWith("java/") && !name.startsWith("java/sql/");
        ClassScan scan = barren ? null : Hierarchy.of(loader).scan(name);
        inherited = including(name, scan == null ? Set.of() : above(scan, loader, cache));
        cache.put(name, inherited);
      }
      found = union(found, inherited);
    }
    return found;
  }

  Set<String> of(Class<?> type) {
    Set<String> found = Set.of();
    Class<?> superclass = type.getSuperclass();
    if (superclass != null) {
      found = including(superclass.getName(), of(superclass));
    }
    for (Class<?> implemented : type.getInterfaces()) {
      found = union(found, including(implemented.getName(), of(implemented)));
    }
    return found;
  }

  private Set<String> including(String name, Set<String> found) {
    String binaryName = name.replace('/', '.');
    return wanted.contains(binaryName) ? union(found, Set.of(binaryName)) : found;
  }

  private static Set<String> union(Set<String> some, Set<String> others) {
    if (some.isEmpty() || others.isEmpty()) {
      return some.isEmpty() ? others : some;
    }
    Set<String> all = new HashSet<>(some);
    all.addAll(others);
    return all;
  }
}
