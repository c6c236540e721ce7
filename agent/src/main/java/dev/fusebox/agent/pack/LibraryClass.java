package dev.fusebox.agent.pack;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Fits a class of a bundled library for life in someone else's JVM. Each byte that loads is copied
 * for every transformer and then kept, so what only compilers and debuggers read is left out.
 */
final class LibraryClass extends ClassVisitor {
  private final String className;

  private LibraryClass(String className, ClassWriter writer) {
    super(Opcodes.ASM9, writer);
    this.className = className;
  }

  static byte[] rewrite(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(0);
    reader.accept(new LibraryClass(reader.getClassName(), writer), ClassReader.SKIP_DEBUG);
    return writer.toByteArray();
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    return visible && !descriptor.equals("Lkotlin/Metadata;")
        ? super.visitAnnotation(descriptor, true)
        : null;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return new Method(super.visitMethod(access, name, descriptor, signature, exceptions));
  }

  private final class Method extends MethodVisitor {
    Method(MethodVisitor writer) {
      super(Opcodes.ASM9, writer);
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      return visible ? super.visitAnnotation(descriptor, true) : null;
    }

    @Override
    public @Nullable AnnotationVisitor visitParameterAnnotation(
        int parameter, String descriptor, boolean visible) {
      return visible ? super.visitParameterAnnotation(parameter, descriptor, true) : null;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (className.equals("org/eclipse/jetty/util/Jetty") && name.equals("setProperty")) {
        // It would overwrite the jetty.git.hash of the application's own Jetty.
        super.visitMethodInsn(opcode, owner, "getProperty", descriptor, isInterface);
      } else if (className.equals("org/eclipse/jetty/http/MimeTypes")
          && name.equals("getAvailableLocales")) {
        // Listing them takes 50 ms and 4 MB, for an Accept-Language that nothing here reads.
        super.visitInsn(Opcodes.ICONST_0);
        super.visitTypeInsn(Opcodes.ANEWARRAY, owner);
      } else {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      }
    }
  }
}
