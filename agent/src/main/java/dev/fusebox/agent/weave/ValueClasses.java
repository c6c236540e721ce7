package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.agent.weave.kotlin.KotlinMetadata;
import dev.fusebox.core.invoke.MemberRefs.Member;
import dev.fusebox.core.invoke.MemberRefs.ValueClass;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Finds out whether a suspend function's result is of a Kotlin value class, such as Result. */
final class ValueClasses {
  private ValueClasses() {}

  /** Null if the result is of any other class. */
  static @Nullable ValueClass returnedBy(Candidate candidate, Descriptions types) {
    MethodDescription function = types.method(candidate);
    MethodOutline box = boxOf(function, types);
    if (box == null) {
      return null;
    }
    byte[] owner = candidate.hierarchy.bytes(function.owner.getInternalName());
    return new ValueClass(
        new Member(function.returned.erasure().getClassName(), box.name, box.descriptor, true),
        owner != null
            && KotlinMetadata.returnsNullable(
                owner, function.outline.name, function.outline.descriptor));
  }

  /** The method that boxes a function's result; only a value class has one. */
  static @Nullable MethodOutline boxOf(MethodDescription function, Descriptions types) {
    Type result = function.returned.erasure();
    if (result.getSort() != Type.OBJECT
        || result.getClassName().startsWith("java.")
        || !types.exists(result.getClassName())) {
      return null;
    }
    List<MethodOutline> boxes = types.outline(result).named("box-impl");
    return boxes.isEmpty() ? null : boxes.get(0);
  }
}
