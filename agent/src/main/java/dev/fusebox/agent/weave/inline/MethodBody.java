package dev.fusebox.agent.weave.inline;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableAnnotationNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** A method's own instructions, taken out of it so that they can go back inside an advice. */
final class MethodBody {
  final int maxLocals;
  private final MethodNode method;
  private final InsnList instructions;

  /** What is on the stack before each instruction; null where it cannot be reached. */
  private final @Nullable Frame<BasicValue>[] stacks;

  /** Leaves the method without instructions. */
  MethodBody(String className, MethodNode method) {
    try {
      stacks = new Analyzer<>(new BasicInterpreter()).analyze(className, method);
    } catch (AnalyzerException e) {
      throw new IllegalArgumentException(method.name + " has invalid code: " + e.getMessage(), e);
    }
    this.method = method;
    maxLocals = method.maxLocals;
    instructions = method.instructions;
    method.instructions = new InsnList();
  }

  /**
   * The class of a suspend function's state machine, whose label the function reads first of all.
   * Null if it has none, because it suspends at most in its last call.
   */
  @Nullable Type stateMachine() {
    String tested = null;
    for (AbstractInsnNode each = instructions.getFirst(); each != null; each = each.getNext()) {
      if (each instanceof TypeInsnNode test && test.getOpcode() == Opcodes.INSTANCEOF) {
        tested = test.desc;
      } else if (each instanceof FieldInsnNode field
          && field.owner.equals(tested)
          && field.name.equals("label")
          && field.desc.equals("I")) {
        return Type.getObjectType(tested);
      }
    }
    return null;
  }

  /** Zero if the class was compiled without line numbers. */
  int firstLine() {
    for (AbstractInsnNode each = instructions.getFirst(); each != null; each = each.getNext()) {
      if (each instanceof LineNumberNode number) {
        return number.line;
      }
    }
    return 0;
  }

  /**
   * Appends the instructions to the method, with their variables moved up above the advice's.
   *
   * @param slots how many slots the advice's variables take
   * @param below their types, as a stack map frame lists them
   * @param returned where each return goes instead, with only its value on the stack
   */
  void append(int slots, List<Object> below, LabelNode returned) {
    AbstractInsnNode[] all = instructions.toArray();
    for (int i = 0; i < all.length; i++) {
      int opcode = all[i].getOpcode();
      Frame<BasicValue> stack = stacks[i];
      if (all[i] instanceof VarInsnNode access) {
        access.var += slots;
      } else if (all[i] instanceof IincInsnNode increment) {
        increment.var += slots;
      } else if (all[i] instanceof FrameNode frame) {
        List<Object> locals = new ArrayList<>(below);
        locals.addAll(frame.local);
        frame.local = locals;
      } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN && stack != null) {
        dropLeftovers(all[i], stack);
        instructions.set(all[i], new JumpInsnNode(Opcodes.GOTO, returned));
      }
    }
    for (LocalVariableNode variable : method.localVariables) {
      variable.index += slots;
    }
    shift(method.visibleLocalVariableAnnotations, slots);
    shift(method.invisibleLocalVariableAnnotations, slots);
    method.instructions.add(instructions);
  }

  /** A return may leave values under its own, as Kotlin's does in the middle of an expression. */
  private void dropLeftovers(AbstractInsnNode exit, Frame<BasicValue> stack) {
    int top = stack.getStackSize() - 1;
    int kept = exit.getOpcode() == Opcodes.RETURN ? 0 : stack.getStack(top--).getSize();
    for (; top >= 0; top--) {
      int dropped = stack.getStack(top).getSize();
      if (kept > 0) {
        // Copies the result under the leftover, and pops the original.
        int duplicate = (kept == 1 ? Opcodes.DUP : Opcodes.DUP2) + dropped;
        instructions.insertBefore(exit, new InsnNode(duplicate));
        instructions.insertBefore(exit, pop(kept));
      }
      instructions.insertBefore(exit, pop(dropped));
    }
  }

  private static InsnNode pop(int size) {
    return new InsnNode(size == 1 ? Opcodes.POP : Opcodes.POP2);
  }

  private static void shift(@Nullable List<LocalVariableAnnotationNode> annotations, int slots) {
    if (annotations != null) {
      for (LocalVariableAnnotationNode annotation : annotations) {
        annotation.index.replaceAll(index -> index + slots);
      }
    }
  }
}
