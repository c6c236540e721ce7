package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.annotation.AnnotationUse;
import dev.fusebox.agent.weave.kotlin.KotlinMethod;
import dev.fusebox.agent.weave.kotlin.KotlinMethod.Role;
import dev.fusebox.core.settings.Declaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** One method of a class file, with the annotations written on it. */
final class MethodOutline {
  final int access;
  final String name;
  final String descriptor;
  final List<AnnotationUse> annotations = new ArrayList<>();
  final Map<Integer, List<AnnotationUse>> parameterAnnotations = new TreeMap<>();
  final List<Declaration> declarations = new ArrayList<>();

  /** The attributes of {@code @Key}, by the parameter's index. */
  final Map<Integer, Map<String, String>> keys = new TreeMap<>();

  final List<Integer> costs = new ArrayList<>();

  /** Null unless the class is Kotlin's. */
  @Nullable KotlinMethod kotlin;

  /** For a bridge, the descriptor of the method that it calls. */
  @Nullable String bridgesTo;

  MethodOutline(int access, String name, String descriptor) {
    this.access = access;
    this.name = name;
    this.descriptor = descriptor;
  }

  /** Whether it has any of these modifiers. */
  boolean is(int modifiers) {
    return (access & modifiers) != 0;
  }

  boolean canBeOverridden() {
    return !is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE);
  }

  /** Whether somebody wrote it: no constructor, bridge, stub or lambda body. */
  boolean isWritten() {
    return (kotlin == null ? !is(Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE) : !has(Role.STUB))
        && name.charAt(0) != '<'
        && !name.contains("$lambda");
  }

  boolean has(Role role) {
    return kotlin != null && kotlin.role() == role;
  }

  /** Its name in the source. */
  String sourceName() {
    return kotlin == null ? name : kotlin.name();
  }

  /** The simple names of its parameters' types, in parentheses. */
  String parameterList() {
    StringJoiner parameters = new StringJoiner(",", "(", ")");
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      parameters.add(Candidate.simpleName(parameter.getClassName()));
    }
    return parameters.toString();
  }

  /** What overriding goes by: the name and the parameter types. */
  String overrideKey() {
    return name + descriptor.substring(0, descriptor.indexOf(')') + 1);
  }
}
