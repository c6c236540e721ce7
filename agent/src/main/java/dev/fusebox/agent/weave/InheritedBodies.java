package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.annotation.AnnotationUse;
import dev.fusebox.agent.weave.annotation.Interceptors;
import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.agent.weave.classfile.TypeOutline;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.core.settings.MethodSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Finds inherited guarded methods that a subclass's annotations put in a transaction or a cache.
 * The superclass was checked without those annotations, so a guard that conflicts with them is
 * disabled for objects of that subclass only.
 */
final class InheritedBodies {
  private InheritedBodies() {}

  /** The problem of each such method, by its {@link Candidate#reference}. */
  static Map<String, Problem> unusable(
      Hierarchy hierarchy, ClassScan scan, TypeOutline type, Supertypes supertypes) {
    List<TypeOutline> superclasses = new ArrayList<>();
    List<TypeOutline> newInterfaces = new ArrayList<>();
    for (TypeOutline supertype : supertypes.all) {
      if (!supertype.is(Opcodes.ACC_INTERFACE)) {
        superclasses.add(supertype);
      } else if (!supertypes.isSubtype(scan.supertypes().get(0), supertype)) {
        newInterfaces.add(supertype);
      }
    }
    List<AnnotationUse> ofClass =
        superclasses.isEmpty() ? List.of() : reachingInherited(hierarchy, type);
    Map<String, Problem> problems = new LinkedHashMap<>();
    if (ofClass.isEmpty() && newInterfaces.isEmpty()) {
      return problems;
    }
    Set<String> overridden = new HashSet<>();
    for (MethodOutline method : type.methods) {
      if (!method.is(Opcodes.ACC_BRIDGE)) {
        overridden.add(method.overrideKey());
      }
    }
    for (TypeOutline superclass : superclasses) {
      for (Candidate inherited : Candidates.of(hierarchy, superclass.name)) {
        if (overridden.add(inherited.method.overrideKey())
            && inherited.isAnnotated()
            && !inherited.isAbstract()) {
          List<TypeOutline> declaring = new ArrayList<>(newInterfaces);
          declaring.removeIf(
              face -> face.overridable(inherited.method.name, inherited.overrideKeys) == null);
          check(inherited, supertypes.around(inherited, ofClass, declaring), type, problems);
        }
      }
    }
    return problems;
  }

  /** Jakarta applies a class's annotations to the methods that it inherits, and Spring does not. */
  private static List<AnnotationUse> reachingInherited(Hierarchy hierarchy, TypeOutline type) {
    List<AnnotationUse> reaching = new ArrayList<>();
    for (var found : hierarchy.meta.all(type.annotations)) {
      if (found.use().type().startsWith("jakarta/") || found.use().type().startsWith("javax/")) {
        reaching.add(found.use());
      }
    }
    return reaching;
  }

  private static void check(
      Candidate inherited, Interceptors around, TypeOutline heir, Map<String, Problem> into) {
    if (around.writingTransaction() == null && around.resultCache() == null) {
      return;
    }
    MethodSettings settings = inherited.settings(List.of());
    Descriptions types = new Descriptions(inherited.hierarchy);
    boolean usableElsewhere = Resolution.of(inherited, settings, types).problem() == null;
    inherited.around = around;
    String problem = Resolution.of(inherited, settings, types).problem();
    if (usableElsewhere && problem != null) {
      String subject = heir.binaryName() + "#" + inherited.method.sourceName();
      into.put(inherited.reference(), new Problem(Problem.Kind.ANNOTATION, subject, problem));
    }
  }
}
