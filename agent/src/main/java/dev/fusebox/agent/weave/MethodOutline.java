package dev.fusebox.agent.weave;

import dev.fusebox.agent.settings.Declaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** One method of a class file, with the annotations written on it. */
final class MethodOutline {
  final int access;
  final String name;
  final String descriptor;
  final List<Declaration> declarations = new ArrayList<>();

  /** The attributes of {@code @Key}, by the parameter's index. */
  final Map<Integer, Map<String, String>> keys = new TreeMap<>();

  final List<Integer> costs = new ArrayList<>();

  /** The attributes of a {@code @Transactional}, from any framework. */
  @Nullable Map<String, String> transactional;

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

  /** Whether somebody wrote it: no constructor, bridge or lambda body. */
  boolean isWritten() {
    return !is(Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE)
        && name.charAt(0) != '<'
        && !name.contains("$lambda");
  }

  /** What overriding goes by: the name and the parameter types. */
  String overrideKey() {
    return name + descriptor.substring(0, descriptor.indexOf(')') + 1);
  }
}
