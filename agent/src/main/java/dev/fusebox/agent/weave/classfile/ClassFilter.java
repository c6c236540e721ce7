package dev.fusebox.agent.weave.classfile;

import dev.fusebox.agent.weave.kotlin.KotlinClass;
import dev.fusebox.control.text.TargetPattern;
import java.util.Collection;
import java.util.Set;

/** Passes over the classes that have no method to weave, without parsing them. */
public final class ClassFilter {
  private ClassFilter() {}

  /** False if a class's internal name alone shows that {@link #mayHaveAny} is false. */
  public static boolean needsScan(String name, Collection<TargetPattern> patterns) {
    if (Hierarchy.mayBeAnnotated(name)) {
      return true;
    }
    for (TargetPattern pattern : patterns) {
      if (name.contains("$Proxy")
          || GeneratedClasses.isNamedAsProxy(name)
          || names(pattern, name)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a class has or inherits annotations, or a pattern may name one of its methods. */
  public static boolean mayHaveAny(
      Hierarchy hierarchy, ClassScan scan, Collection<TargetPattern> patterns) {
    return hierarchy.isAnnotated(scan)
        || (!patterns.isEmpty() && mayMatch(hierarchy, scan, patterns))
        || (Hierarchy.mayBeAnnotated(scan.name()) && hierarchy.hasAnnotatedSupertype(scan));
  }

  private static boolean mayMatch(
      Hierarchy hierarchy, ClassScan scan, Collection<TargetPattern> patterns) {
    boolean proxy = GeneratedClasses.isProxy(scan);
    Set<String> notable = hierarchy.notableSupertypes(scan);
    for (TargetPattern pattern : patterns) {
      if ((!proxy && names(pattern, scan.name()))
          || (scan.isKotlin() && names(pattern, KotlinClass.whole(scan.name())))) {
        return true;
      }
      if (proxy || pattern.namesOneClass()) {
        // A framework's types are read only for a proxy, or if a pattern names one of them.
        boolean readAll = proxy || !Hierarchy.mayBeAnnotated(pattern.toString().replace('.', '/'));
        for (String supertype : readAll ? hierarchy.supertypes(scan) : notable) {
          if (names(pattern, supertype)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static boolean names(TargetPattern pattern, String internalName) {
    return pattern.mayMatchClass(internalName.replace('/', '.'));
  }
}
