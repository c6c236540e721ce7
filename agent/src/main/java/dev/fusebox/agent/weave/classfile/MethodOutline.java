package dev.fusebox.agent.weave.classfile;

import dev.fusebox.agent.weave.annotation.AnnotationUse;
import dev.fusebox.agent.weave.kotlin.KotlinMethod;
import dev.fusebox.agent.weave.kotlin.KotlinMethod.Role;
import dev.fusebox.core.settings.Declaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** One method of a class file, with the annotations written on it. */
public final class MethodOutline {
  final int access;
  public final String name;
  public final String descriptor;
  final @Nullable String signature;
  final List<String> exceptions;
  public final List<AnnotationUse> annotations = new ArrayList<>();
  final Map<Integer, List<AnnotationUse>> parameterAnnotations = new TreeMap<>();
  public final List<Declaration> declarations = new ArrayList<>();

  /** The attributes of {@code @Key}, by the parameter's index. */
  public final Map<Integer, Map<String, String>> keys = new TreeMap<>();

  public final List<Integer> costs = new ArrayList<>();

  /** Null unless the class is Kotlin's. */
  public @Nullable KotlinMethod kotlin;

  /** For a bridge, the descriptor of the method that it calls. */
  public @Nullable String bridgesTo;

  MethodOutline(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      List<String> exceptions) {
    this.signature = signature;
    this.exceptions = exceptions;
    this.access = access;
    this.name = name;
    this.descriptor = descriptor;
  }

  /** Whether it has any of these modifiers. */
  public boolean is(int modifiers) {
    return (access & modifiers) != 0;
  }

  public boolean canBeOverridden() {
    return !is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE);
  }

  /** Whether somebody wrote it: no constructor, bridge, stub or lambda body. */
  public boolean isWritten() {
    return (kotlin == null ? !is(Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE) : !has(Role.STUB))
        && name.charAt(0) != '<'
        && !name.contains("$lambda");
  }

  /** Whether a method's descriptor is that of a Kotlin suspend function. */
  public static boolean suspends(String descriptor) {
    return descriptor.endsWith("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;");
  }

  public boolean suspends() {
    return suspends(descriptor);
  }

  public boolean has(Role role) {
    return kotlin != null && kotlin.role() == role;
  }

  /** Its name in the source. */
  public String sourceName() {
    return kotlin == null ? name : kotlin.name();
  }

  /** The simple names of its parameters' types, in parentheses. */
  public String parameterList() {
    StringJoiner parameters = new StringJoiner(",", "(", ")");
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      parameters.add(simpleName(parameter.getClassName()));
    }
    return parameters.toString();
  }

  /** What overriding goes by: the name and the parameter types. */
  public String overrideKey() {
    return name + descriptor.substring(0, descriptor.indexOf(')') + 1);
  }

  /** A class's name without its package and its enclosing classes. */
  public static String simpleName(String binaryName) {
    return binaryName.substring(
        Math.max(binaryName.lastIndexOf('.'), binaryName.lastIndexOf('$')) + 1);
  }
}
