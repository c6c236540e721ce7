package dev.fusebox.agent.pack;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes out the {@code equals} and {@code hashCode} that the compiler leaves to the JVM in a
 * record. To link the first of those, the JVM generates some fifty classes, which would be a fifth
 * of the agent's start-up time.
 */
final class RecordMethods {
  private static final String BOOTSTRAP = "java/lang/runtime/ObjectMethods";
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type OBJECTS = Type.getType(Objects.class);

  /** Two components of two slots each, or a hash and one component. */
  private static final int MAX_STACK = 4;

  private final Type record;
  private final List<Handle> components = new ArrayList<>();
  private final GeneratorAdapter code;

  /** Leaves the method without instructions. */
  private RecordMethods(MethodNode method, InvokeDynamicInsnNode call) {
    record = (Type) call.bsmArgs[0];
    for (Object argument : call.bsmArgs) {
      if (argument instanceof Handle getter) {
        components.add(getter);
      }
    }
    method.instructions.clear();
    method.localVariables = null;
    method.maxStack = MAX_STACK;
    code = new GeneratorAdapter(method, method.access, method.name, method.desc);
  }

  /** A record with both methods written out. Any other class is returned as it is. */
  static byte[] writeOut(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    if (!"java/lang/Record".equals(reader.getSuperName())) {
      return classFile;
    }
    ClassNode type = new ClassNode();
    reader.accept(type, 0);
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode call
            && call.bsm.getOwner().equals(BOOTSTRAP)) {
          if (call.name.equals("equals")) {
            new RecordMethods(method, call).writeEquals();
          } else if (call.name.equals("hashCode")) {
            new RecordMethods(method, call).writeHashCode();
          }
        }
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }

  private void writeEquals() {
    Label differs = new Label();
    code.loadArg(0);
    code.instanceOf(record);
    code.ifZCmp(GeneratorAdapter.EQ, differs);
    for (Handle component : components) {
      code.loadThis();
      read(component);
      code.loadArg(0);
      code.checkCast(record);
      Type type = read(component);
      if (type.equals(OBJECT)) {
        code.invokeStatic(OBJECTS, method("equals", Type.BOOLEAN_TYPE, type, type));
        code.ifZCmp(GeneratorAdapter.EQ, differs);
      } else {
        code.invokeStatic(helperOf(type), method("compare", Type.INT_TYPE, type, type));
        code.ifZCmp(GeneratorAdapter.NE, differs);
      }
    }
    code.push(true);
    code.returnValue();
    code.mark(differs);
    code.getDelegate().visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    code.push(false);
    code.returnValue();
  }

  private void writeHashCode() {
    code.push(0);
    for (Handle component : components) {
      code.push(31);
      code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
      code.loadThis();
      Type type = read(component);
      code.invokeStatic(helperOf(type), method("hashCode", Type.INT_TYPE, type));
      code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
    code.returnValue();
  }

  /** Reads a component of the record on the stack. Returns its type if primitive, else Object. */
  private Type read(Handle component) {
    Type type = Type.getType(component.getDesc());
    code.getField(record, component.getName(), type);
    return type.getSort() < Type.ARRAY ? type : OBJECT;
  }

  /** The class whose static methods compare and hash the values of a type. */
  private static Type helperOf(Type type) {
    return switch (type.getSort()) {
      case Type.BOOLEAN -> Type.getType(Boolean.class);
      case Type.CHAR -> Type.getType(Character.class);
      case Type.BYTE -> Type.getType(Byte.class);
      case Type.SHORT -> Type.getType(Short.class);
      case Type.INT -> Type.getType(Integer.class);
      case Type.FLOAT -> Type.getType(Float.class);
      case Type.LONG -> Type.getType(Long.class);
      case Type.DOUBLE -> Type.getType(Double.class);
      default -> OBJECTS;
    };
  }

  private static Method method(String name, Type returned, Type... taken) {
    return new Method(name, returned, taken);
  }
}
