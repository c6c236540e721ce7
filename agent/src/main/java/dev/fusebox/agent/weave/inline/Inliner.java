package dev.fusebox.agent.weave.inline;

import dev.fusebox.agent.weave.classfile.TypeOutline;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/**
 * Inlines an advice into methods. It adds no field or method, so a loaded class can take it too. It
 * reads no other class, so the types in a method's signature need not exist.
 */
public final class Inliner extends ClassVisitor {
  private static final int MAJOR_VERSION_OFFSET = 6;

  private final Advice advice;
  private final Map<String, Integer> ids;
  private final String className;
  private final boolean hasFrames;

  private Inliner(ClassReader reader, ClassWriter writer, Advice advice, Map<String, Integer> ids) {
    super(Opcodes.ASM9, writer);
    this.advice = advice;
    this.ids = ids;
    this.className = reader.getClassName();
    this.hasFrames = reader.readUnsignedShort(MAJOR_VERSION_OFFSET) >= Opcodes.V1_6;
  }

  /**
   * Weaves some methods of a class, and copies the others unread.
   *
   * @param ids the site of each method, by its name and descriptor
   */
  public static byte[] weave(byte[] classFile, Advice advice, Map<String, Integer> ids) {
    ClassReader reader = TypeOutline.reader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new Inliner(reader, writer, advice, ids), ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
    Integer id = ids.get(name + descriptor);
    if (id == null || (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) {
      return writer;
    }
    return new MethodNode(Opcodes.ASM9, access, name, descriptor, signature, exceptions) {
      @Override
      public void visitEnd() {
        advice.write(new MethodWriter(className, this, hasFrames), id);
        accept(writer);
      }
    };
  }
}
