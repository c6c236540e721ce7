package dev.fusebox.agent.weave.inline;

import dev.fusebox.agent.weave.classfile.MethodOutline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes a method anew, as an advice around its body.
 *
 * <p>The slots hold {@code this} and the arguments, then the advice's variables, then the body's.
 * The body works on copies of the arguments, so the originals last until the method ends: an advice
 * can pass them on or run the body again, and another agent's advice finds them where it expects.
 * That also makes each stack map frame known, with no need to compute one from other classes.
 */
public final class MethodWriter extends GeneratorAdapter {
  public static final Type OBJECT = Type.getType(Object.class);
  public static final Type OBJECTS = Type.getType(Object[].class);
  public static final Type THROWABLE = Type.getType(Throwable.class);

  /** The most that an advice has on the stack. */
  private static final int ADVICE_STACK = 10;

  /** A local variable. */
  public record Variable(int slot, Type type) {}

  /** The variables that hold what the body returned, boxed, and what it threw. */
  public record Outcome(Variable returned, Variable thrown) {}

  private final MethodNode method;
  private final MethodBody body;
  private final boolean hasFrames;
  private final List<Variable> parameters = new ArrayList<>();
  private final List<Object> frame = new ArrayList<>();
  private int slots;

  MethodWriter(String className, MethodNode method, boolean hasFrames) {
    super(Opcodes.ASM9, method, method.access, method.name, method.desc);
    this.method = method;
    this.hasFrames = hasFrames;
    body = new MethodBody(className, method);
    // Dropping what a return leaves on the stack takes two more slots.
    method.maxStack = Math.max(method.maxStack + 2, ADVICE_STACK);
    if (!isStatic()) {
      parameters.add(allocate(Type.getObjectType(className)));
    }
    for (Type argument : getArgumentTypes()) {
      parameters.add(allocate(argument));
    }
    int line = body.firstLine();
    if (line > 0) {
      visitLineNumber(line, mark());
    }
  }

  /** Whether the method is a Kotlin suspend function. */
  boolean suspends() {
    return MethodOutline.suspends(method.desc);
  }

  /** As {@link MethodBody#stateMachine}. Ask it before the body is written. */
  @Nullable Type stateMachine() {
    return body.stateMachine();
  }

  /** Pops a value into a new variable. Every label that is placed from here on must have it. */
  public Variable declare(Type type) {
    Variable variable = allocate(type);
    store(variable);
    return variable;
  }

  public void load(Variable variable) {
    mv.visitVarInsn(variable.type.getOpcode(Opcodes.ILOAD), variable.slot);
  }

  public void store(Variable variable) {
    mv.visitVarInsn(variable.type.getOpcode(Opcodes.ISTORE), variable.slot);
  }

  /** Places a label that is jumped to with values of these types on the stack. Void is none. */
  public void place(Label label, Type... stack) {
    mark(label);
    if (hasFrames) {
      List<Object> values = new ArrayList<>();
      for (Type type : stack) {
        if (type.getSort() != Type.VOID) {
          values.add(inFrame(type));
        }
      }
      mv.visitFrame(Opcodes.F_NEW, frame.size(), frame.toArray(), values.size(), values.toArray());
    }
  }

  /** Calls a method of a class. */
  public void call(int opcode, Type owner, String name, Type returned, Type... taken) {
    visitMethodInsn(
        opcode, owner.getInternalName(), name, Type.getMethodDescriptor(returned, taken), false);
  }

  /** Pushes {@code this}, or null in a static method. */
  public void loadSelf() {
    if (isStatic()) {
      visitInsn(Opcodes.ACONST_NULL);
    } else {
      loadThis();
    }
  }

  /** Pushes null or zero; for void, nothing. */
  public void pushDefault(Type type) {
    switch (type.getSort()) {
      case Type.VOID -> {}
      case Type.LONG -> push(0L);
      case Type.FLOAT -> push(0F);
      case Type.DOUBLE -> push(0D);
      case Type.OBJECT, Type.ARRAY -> visitInsn(Opcodes.ACONST_NULL);
      default -> push(0);
    }
  }

  /** Boxes with {@code valueOf}, where the superclass would call a constructor. */
  @Override
  public void box(Type type) {
    valueOf(type);
  }

  /** Returns the object that is on the stack, as the method's own type. */
  public void returnObject() {
    if (getReturnType().getSort() == Type.VOID) {
      pop();
    } else {
      unbox(getReturnType());
    }
    returnValue();
  }

  /**
   * Writes the method's own code. It never falls through.
   *
   * @param start is placed before it
   * @param returned is jumped to with its result on the stack
   * @param thrown is jumped to with what it threw on the stack
   */
  public void body(Label start, Label returned, Label thrown) {
    place(start);
    for (Variable parameter : parameters) {
      load(parameter);
      store(new Variable(slots + parameter.slot, parameter.type));
    }
    if (parameters.isEmpty()) {
      // The body may begin with a frame, and two cannot share an instruction.
      visitInsn(Opcodes.NOP);
    }
    Label from = mark();
    if (returned.info == null) {
      // This is where a MethodNode keeps the node of each label that it has seen.
      returned.info = new LabelNode();
    }
    body.append(slots, frame, (LabelNode) returned.info);
    visitTryCatchBlock(from, mark(), thrown, THROWABLE.getInternalName());
    method.maxLocals = slots + body.maxLocals;
  }

  /**
   * Joins the two ways out of the body: the code so far, with the result on the stack, and a label
   * that is jumped to with an exception. The result is then null or zero.
   */
  public Outcome outcome(Label thrown) {
    Label joined = new Label();
    box(getReturnType());
    pushDefault(THROWABLE);
    goTo(joined);
    place(thrown, THROWABLE);
    pushDefault(getReturnType());
    box(getReturnType());
    swap();
    place(joined, OBJECT, THROWABLE);
    Variable exception = declare(THROWABLE);
    return new Outcome(declare(OBJECT), exception);
  }

  private boolean isStatic() {
    return (getAccess() & Opcodes.ACC_STATIC) != 0;
  }

  private Variable allocate(Type type) {
    Variable variable = new Variable(slots, type);
    frame.add(inFrame(type));
    slots += type.getSize();
    method.maxLocals = Math.max(method.maxLocals, slots);
    return variable;
  }

  private static Object inFrame(Type type) {
    return switch (type.getSort()) {
      case Type.LONG -> Opcodes.LONG;
      case Type.FLOAT -> Opcodes.FLOAT;
      case Type.DOUBLE -> Opcodes.DOUBLE;
      case Type.OBJECT, Type.ARRAY -> type.getInternalName();
      default -> Opcodes.INTEGER;
    };
  }
}
