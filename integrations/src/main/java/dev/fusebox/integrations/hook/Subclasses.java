package dev.fusebox.integrations.hook;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Does for a library's abstract class what {@link java.lang.reflect.Proxy} does for an interface.
 */
public final class Subclasses extends ClassLoader {
  private static final Type SUBCLASS = Type.getObjectType("fusebox/Subclass");
  private static final Type HANDLER = Type.getType(InvocationHandler.class);
  private static final Type METHODS = Type.getType(java.lang.reflect.Method[].class);
  private static final Method CONSTRUCTOR = Method.getMethod("void <init>()");
  private static final Method INVOKE =
      Method.getMethod("Object invoke(Object, java.lang.reflect.Method, Object[])");

  private Subclasses(Class<?> type) {
    super(type.getClassLoader());
  }

  /**
   * An instance whose public abstract methods go to the handler. This is slow, so keep the result.
   */
  public static Object implement(Class<?> type, InvocationHandler handler)
      throws ReflectiveOperationException {
    java.lang.reflect.Method[] methods =
        Arrays.stream(type.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .toArray(java.lang.reflect.Method[]::new);
    byte[] bytes = write(Type.getType(type), methods);
    Class<?> subclass = new Subclasses(type).defineClass(null, bytes, 0, bytes.length);
    subclass.getField("handler").set(null, handler);
    subclass.getField("methods").set(null, methods);
    return subclass.getConstructor().newInstance();
  }

  private static byte[] write(Type parent, java.lang.reflect.Method[] methods) {
    int open = Opcodes.ACC_PUBLIC;
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(
        Opcodes.V17, open, SUBCLASS.getInternalName(), null, parent.getInternalName(), null);
    writer.visitField(open | Opcodes.ACC_STATIC, "handler", HANDLER.getDescriptor(), null, null);
    writer.visitField(open | Opcodes.ACC_STATIC, "methods", METHODS.getDescriptor(), null, null);

    GeneratorAdapter constructor = new GeneratorAdapter(open, CONSTRUCTOR, null, null, writer);
    constructor.loadThis();
    constructor.invokeConstructor(parent, CONSTRUCTOR);
    constructor.returnValue();
    constructor.endMethod();

    for (int i = 0; i < methods.length; i++) {
      GeneratorAdapter code =
          new GeneratorAdapter(open, Method.getMethod(methods[i]), null, null, writer);
      code.getStatic(SUBCLASS, "handler", HANDLER);
      code.loadThis();
      code.getStatic(SUBCLASS, "methods", METHODS);
      code.push(i);
      code.arrayLoad(METHODS.getElementType());
      code.loadArgArray();
      code.invokeInterface(HANDLER, INVOKE);
      code.unbox(code.getReturnType());
      code.returnValue();
      code.endMethod();
    }
    return writer.toByteArray();
  }
}
