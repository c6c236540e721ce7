package dev.fusebox.agent.weave.inline;

import dev.fusebox.agent.weave.classfile.TypeOutline;
import java.util.Map;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.scaffold.TypeInitializer;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.Implementation.Context.FrameGeneration;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.implementation.bytecode.constant.IntegerConstant;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

/**
 * Inlines an advice into methods. It adds no field or method, so a loaded class can take it too.
 *
 * <p>The advice goes straight onto the class's bytes. Byte Buddy's type builder would parse the
 * class and its supertypes first, and load hundreds of classes of its own to do so.
 */
public final class Inliner {
  /** Inlines {@link GuardAdvice}. */
  public static final Inliner GUARDS = new Inliner(GuardAdvice.class);

  private final Advice advice;

  /** Parses a class of advice methods, which may take a {@link SiteId}. */
  public Inliner(Class<?> advice) {
    this.advice = Advice.withCustomMapping().bind(SiteId.class, new SiteIds()).to(advice);
  }

  /**
   * Returns once the core of Byte Buddy is initialised; the agent calls it before any other use.
   * Two threads that ran those initialisers at once could deadlock, and this class's admits only
   * one.
   */
  public static void prepare() {}

  /**
   * Weaves some methods of a class, and copies the others unread.
   *
   * @param ids the site of each method, by its name and descriptor
   */
  public byte[] weave(byte[] classFile, Map<String, Integer> ids) {
    ClassReader reader = TypeOutline.reader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new Wrapper(reader, writer, ids), 0);
    return writer.toByteArray();
  }

  private final class Wrapper extends ClassVisitor {
    private static final int VERSION_OFFSET = 4;

    private final Map<String, Integer> ids;
    private final TypeDescription type;
    private final Implementation.Context context;

    Wrapper(ClassReader reader, ClassWriter writer, Map<String, Integer> ids) {
      super(OpenedClassReader.ASM_API, writer);
      this.ids = ids;
      type = SiteMethod.describe(Type.getObjectType(reader.getClassName()));
      ClassFileVersion version = ClassFileVersion.ofMinorMajor(reader.readInt(VERSION_OFFSET));
      FrameGeneration frames =
          version.isAtLeast(ClassFileVersion.JAVA_V6)
              ? FrameGeneration.GENERATE
              : FrameGeneration.DISABLED;
      context =
          Implementation.Context.Disabled.Factory.INSTANCE.make(
              type, null, TypeInitializer.None.INSTANCE, version, version, frames);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
      Integer id = ids.get(name + descriptor);
      if (id == null) {
        return writer;
      }
      SiteMethod method = new SiteMethod(type, access, name, descriptor, id);
      return advice.wrap(type, method, writer, context, TypePool.Empty.INSTANCE, 0, 0);
    }
  }

  private static final class SiteIds implements Advice.OffsetMapping {
    @Override
    public Target resolve(
        TypeDescription type,
        MethodDescription method,
        Assigner assigner,
        Advice.ArgumentHandler arguments,
        Sort sort) {
      return new Target.ForStackManipulation(
          IntegerConstant.forValue(((SiteMethod) method).siteId));
    }
  }
}
