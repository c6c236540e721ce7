package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.GenericType;
import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.agent.weave.classfile.Signature;
import dev.fusebox.core.invoke.MemberRefs.Member;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A method as one class has or inherits it, with the type arguments of that class filled in. A
 * suspend function has the parameters and the result that its source declares.
 */
final class MethodDescription {
  /** The class that declares it. */
  final Type owner;

  final MethodOutline outline;

  /** Erased. */
  final List<Type> parameters = new ArrayList<>();

  /** The types of the parameters, as the source names them. */
  final List<GenericType> genericParameters;

  final GenericType returned;
  final List<GenericType> exceptions;

  MethodDescription(Type owner, MethodOutline outline, Signature signature) {
    this.owner = owner;
    this.outline = outline;
    int count = Type.getArgumentCount(outline.descriptor);
    genericParameters = signature.types.subList(0, outline.suspends() ? count - 1 : count);
    for (GenericType parameter : genericParameters) {
      parameters.add(parameter.erasure());
    }
    returned =
        outline.suspends() ? resultOf(signature.types.get(count - 1)) : signature.types.get(count);
    exceptions = signature.types.subList(count + 1, signature.types.size());
  }

  private static GenericType resultOf(GenericType continuation) {
    if (!continuation.isParameterized()) {
      return GenericType.of(Descriptions.OBJECT);
    }
    GenericType taken = continuation.arguments().get(0);
    return taken.kind() == GenericType.Kind.SUPER ? taken.arguments().get(0) : taken.upperBound();
  }

  /** Whether it has no result, which a suspend function declares as {@code Unit}. */
  boolean isVoid() {
    return returned.erasure().getClassName().equals(outline.suspends() ? "kotlin.Unit" : "void");
  }

  boolean isStatic() {
    return outline.is(Opcodes.ACC_STATIC);
  }

  /** Whether both describe one method of one class file. */
  boolean isSame(MethodDescription other) {
    return owner.equals(other.owner)
        && outline.name.equals(other.outline.name)
        && outline.descriptor.equals(other.outline.descriptor);
  }

  Member member() {
    return new Member(owner.getClassName(), outline.name, outline.descriptor, isStatic());
  }
}
