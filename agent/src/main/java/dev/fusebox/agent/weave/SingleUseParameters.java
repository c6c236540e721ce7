package dev.fusebox.agent.weave;

import dev.fusebox.agent.guard.retry.SingleUse;
import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.settings.Section;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Finds a retry or a fallback on a method that declares a parameter that can be used only once. The
 * method stays usable, since both guards still act on a call that has not reached its body.
 */
final class SingleUseParameters {
  private static final List<String> REFUSALS =
      List.of(
          "dev.fusebox.RejectedException",
          "dev.fusebox.RateLimitedException",
          "dev.fusebox.CircuitOpenException",
          "dev.fusebox.BulkheadFullException",
          "dev.fusebox.SwitchedOffException",
          "dev.fusebox.ShedException");

  private SingleUseParameters() {}

  /** Why the method's retry or fallback will not do what it says, or null. */
  static @Nullable String problem(Candidate candidate, MethodSettings settings) {
    GuardSettings fallback = settings.enabled(Section.FALLBACK);
    boolean answersFailures = fallback != null && !REFUSALS.containsAll(fallback.classes("on"));
    if (!answersFailures && settings.enabled(Section.RETRY) == null) {
      return null;
    }
    for (Type parameter : Type.getArgumentTypes(candidate.method.descriptor)) {
      Type type = parameter.getSort() == Type.ARRAY ? parameter.getElementType() : parameter;
      if (type.getSort() == Type.OBJECT && isSingleUse(type, candidate.hierarchy)) {
        return SingleUse.explain(type.getClassName());
      }
    }
    return null;
  }

  private static boolean isSingleUse(Type type, Hierarchy hierarchy) {
    // The commonest parameter is spared the reading of class files.
    if (type.getClassName().equals("java.lang.String")) {
      return false;
    }
    List<String> names = new ArrayList<>(List.of(type.getInternalName()));
    ClassScan scan = hierarchy.scan(type.getInternalName());
    if (scan != null) {
      names.addAll(hierarchy.supertypes(scan));
    }
    for (String name : names) {
      if (SingleUse.isNamed(name.replace('/', '.'))) {
        return true;
      }
    }
    return false;
  }
}
