package dev.fusebox.agent.hook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fusebox.agent.weave.ClassScan;
import dev.fusebox.agent.weave.Hierarchy;
import java.util.HashSet;
import java.util.Set;

/** Finds which of a few wanted types a class extends or implements, at any depth. */
final class Supertypes {
  private final Set<String> wanted;

  /** Their packages, as class files spell them. */
  private final Set<String> packages = new HashSet<>();

  Supertypes(Set<String> wanted) {
    this.wanted = wanted;
    for (String name : wanted) {
      packages.add(name.substring(0, name.lastIndexOf('.') + 1).replace('.', '/'));
    }
  }

  /** For a class that is being defined, whose supertypes may not have loaded. */
  Set<String> of(ClassLoader loader, byte[] bytes) {
    Set<String> found = Set.of();
    // Reading the supertypes of every class would slow the application's start.
    if (mentionsAPackage(new String(bytes, ISO_8859_1))) {
      for (String name : Hierarchy.of(loader).supertypes(ClassScan.of(bytes))) {
        found = including(name, found);
      }
    }
    return found;
  }

  private boolean mentionsAPackage(String classFile) {
    for (String name : packages) {
      if (classFile.contains(name)) {
        return true;
      }
    }
    return false;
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
