package dev.fusebox.agent.weave.kotlin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The facts about a method's code by which {@link KotlinClass} recognises generated methods. */
final class MethodCode extends MethodVisitor {
  final int access;
  final String name;
  final String descriptor;
  final Set<String> annotations = new HashSet<>();
  final Set<String> fields = new HashSet<>();

  /** Its calls, but for those of Kotlin's own library, such as the checks for null. */
  final List<Call> calls = new ArrayList<>();

  boolean hasLineNumbers;
  private final Map<Integer, String> variables = new HashMap<>();

  record Call(int opcode, String owner, String name, String descriptor) {}

  MethodCode(int access, String name, String descriptor) {
    super(Opcodes.ASM9);
    this.access = access;
    this.name = name;
    this.descriptor = descriptor;
  }

  boolean is(int modifiers) {
    return (access & modifiers) != 0;
  }

  /** Whether it has an annotation other than the compiler's marks of what may be null. */
  boolean isAnnotated() {
    return annotations.stream().anyMatch(type -> !type.startsWith("Lorg/jetbrains/"));
  }

  List<String> parameterNames() {
    List<String> names = new ArrayList<>();
    int slot = is(Opcodes.ACC_STATIC) ? 0 : 1;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      names.add(variables.getOrDefault(slot, ""));
      slot += parameter.getSize();
    }
    return names;
  }

  /** The compiler gives an inline function a marker as its first variable after the parameters. */
  boolean isInline() {
    int slot =
        (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - (is(Opcodes.ACC_STATIC) ? 1 : 0);
    return ("$i$f$" + name).equals(variables.get(slot));
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
    annotations.add(type);
    return null;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String called, String calledDescriptor, boolean isInterface) {
    if (!owner.startsWith("kotlin/")) {
      calls.add(new Call(opcode, owner, called, calledDescriptor));
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String field, String type) {
    fields.add(field);
  }

  @Override
  public void visitLineNumber(int line, Label start) {
    hasLineNumbers = true;
  }

  @Override
  public void visitLocalVariable(
      String variable, String type, String signature, Label start, Label end, int slot) {
    variables.put(slot, variable);
  }
}
