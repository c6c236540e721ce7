package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.annotation.AnnotationUse;
import dev.fusebox.agent.weave.annotation.Interceptors;
import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.agent.weave.classfile.TypeOutline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The superclasses and interfaces of one class, but for the JDK's. */
final class Supertypes {
  /** Nearest first. */
  final List<TypeOutline> all = new ArrayList<>();

  private final Hierarchy hierarchy;

  /** The names of each supertype and of all above it. */
  private final Map<String, Set<String>> ancestries = new HashMap<>();

  Supertypes(Hierarchy hierarchy, ClassScan scan) {
    this.hierarchy = hierarchy;
    for (String name : hierarchy.supertypes(scan)) {
      ClassScan known = name.startsWith("java/") ? null : hierarchy.scan(name);
      // The JDK implements an annotation by a proxy, whose methods only give its attributes.
      TypeOutline supertype =
          known == null || known.isAnnotation() ? null : hierarchy.outline(name);
      if (known != null && supertype != null) {
        all.add(supertype);
        Set<String> ancestry = hierarchy.supertypes(known);
        ancestry.add(name);
        ancestries.put(name, ancestry);
      }
    }
  }

  /** Whether the supertype of this name is, or inherits from, another. */
  boolean isSubtype(String name, TypeOutline other) {
    return ancestries.getOrDefault(name, Set.of()).contains(other.name);
  }

  /** The annotations that may apply to a method: its own, a class's, and some supertypes'. */
  Interceptors around(Candidate candidate, List<AnnotationUse> ofClass, List<TypeOutline> among) {
    MethodOutline method = candidate.method;
    List<List<AnnotationUse>> places = new ArrayList<>(List.of(method.annotations));
    if (method.canBeOverridden()) {
      for (TypeOutline supertype : among) {
        MethodOutline declared = supertype.overridable(method.name, candidate.overrideKeys);
        if (declared != null) {
          places.add(declared.annotations);
        }
      }
      places.add(ofClass);
      for (TypeOutline supertype : among) {
        places.add(supertype.annotations);
      }
    }
    return new Interceptors(places, hierarchy.meta);
  }
}
