package dev.fusebox.agent.weave.classfile;

import dev.fusebox.agent.weave.annotation.AnnotationUse;
import dev.fusebox.agent.weave.annotation.Declarations;
import dev.fusebox.agent.weave.annotation.MetaAnnotations;
import dev.fusebox.agent.weave.kotlin.KotlinClass;
import dev.fusebox.core.settings.Declaration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** A class file's methods and annotations. */
public final class TypeOutline extends ClassVisitor {
  public final String name;
  final int access;
  public final List<AnnotationUse> annotations = new ArrayList<>();
  public final List<Declaration> declarations = new ArrayList<>();
  public final List<MethodOutline> methods = new ArrayList<>();

  /** The Kotlin classes whose functions go by this class's name, such as its companion. */
  public Set<String> parts = Set.of();

  private final Map<String, List<MethodOutline>> byName = new HashMap<>();

  private TypeOutline(ClassReader reader) {
    super(OpenedClassReader.ASM_API);
    name = reader.getClassName();
    access = reader.getAccess();
  }

  /**
   * Reads the methods of a class file.
   *
   * @throws IllegalArgumentException if it is not one
   */
  public static TypeOutline of(byte[] bytes) {
    return of(bytes, null);
  }

  /** Reads a class file; given the annotations of its loader, also what it declares for guards. */
  public static TypeOutline of(byte[] bytes, @Nullable MetaAnnotations meta) {
    String name = ClassScan.of(bytes).name().replace('/', '.');
    try {
      ClassReader reader = reader(bytes);
      TypeOutline outline = new TypeOutline(reader);
      reader.accept(outline, ClassReader.SKIP_CODE);
      if (meta != null) {
        reader.accept(outline.new Bridges(), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        outline.readKotlin(reader);
        outline.declare(meta);
      }
      return outline;
    } catch (RuntimeException | StackOverflowError e) {
      throw new IllegalArgumentException(name + " is not a valid class file", e);
    }
  }

  private void readKotlin(ClassReader reader) {
    for (AnnotationUse annotation : annotations) {
      if (annotation.type().equals(KotlinClass.METADATA)) {
        KotlinClass kotlin = new KotlinClass(reader, annotation.attributes());
        parts = kotlin.parts();
        for (MethodOutline method : methods) {
          method.kotlin = kotlin.method(method.name, method.descriptor);
        }
        // It is large, and guarded methods keep their class's annotations.
        annotation.attributes().clear();
      }
    }
  }

  private void declare(MetaAnnotations meta) {
    declarations.addAll(Declarations.guards(annotations, name, meta));
    for (MethodOutline method : methods) {
      method.declarations.addAll(Declarations.guards(method.annotations, name, meta));
      for (Map.Entry<Integer, List<AnnotationUse>> on : method.parameterAnnotations.entrySet()) {
        Map<String, String> key = Declarations.find("Key", on.getValue(), meta);
        if (key != null) {
          method.keys.put(on.getKey(), key);
        }
        if (Declarations.find("Cost", on.getValue(), meta) != null) {
          method.costs.add(on.getKey());
        }
      }
      method.parameterAnnotations.clear();
    }
  }

  /** A reader that also takes class files newer than it knows: their layout does not change. */
  public static ClassReader reader(byte[] bytes) {
    return OpenedClassReader.of(bytes, true);
  }

  /** The name and descriptor of each method that has a body, but for constructors and bridges. */
  public List<String> bodies() {
    List<String> bodies = new ArrayList<>();
    for (MethodOutline method : methods) {
      if (!method.is(Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE)
          && method.name.charAt(0) != '<') {
        bodies.add(method.name + method.descriptor);
      }
    }
    return bodies;
  }

  /** The overloads of a name, bridges included. */
  public List<MethodOutline> named(String methodName) {
    return byName.getOrDefault(methodName, List.of());
  }

  /** Its method that one of this name overrides, given that one's override keys. */
  public @Nullable MethodOutline overridable(String methodName, List<String> keys) {
    for (MethodOutline method : named(methodName)) {
      if (method.isWritten() && method.canBeOverridden() && keys.contains(method.overrideKey())) {
        return method;
      }
    }
    return null;
  }

  public String binaryName() {
    return name.replace('/', '.');
  }

  public boolean is(int modifiers) {
    return (access & modifiers) != 0;
  }

  /** How many methods that somebody wrote have this name in the source. */
  public int overloads(String sourceName) {
    int count = 0;
    for (MethodOutline method : methods) {
      count += method.sourceName().equals(sourceName) && method.isWritten() ? 1 : 0;
    }
    return count;
  }

  @Override
  public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    return AnnotationUse.read(descriptor, annotations);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodOutline method = new MethodOutline(access, name, descriptor);
    methods.add(method);
    byName.putIfAbsent(name, new ArrayList<>(1));
    named(name).add(method);
    return new MethodReader(method);
  }

  private static final class MethodReader extends MethodVisitor {
    private final MethodOutline method;

    MethodReader(MethodOutline method) {
      super(OpenedClassReader.ASM_API);
      this.method = method;
    }

    @Override
    public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      return AnnotationUse.read(descriptor, method.annotations);
    }

    @Override
    public AnnotationVisitor visitParameterAnnotation(
        int parameter, String descriptor, boolean visible) {
      List<AnnotationUse> known =
          method.parameterAnnotations.getOrDefault(parameter, new ArrayList<>());
      method.parameterAnnotations.put(parameter, known);
      return AnnotationUse.read(descriptor, known);
    }
  }

  /** Reads the code of bridges alone, to learn where each leads. */
  private final class Bridges extends ClassVisitor {
    private final Iterator<MethodOutline> inOrder = methods.iterator();

    Bridges() {
      super(OpenedClassReader.ASM_API);
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodOutline method = inOrder.next();
      if (!method.is(Opcodes.ACC_BRIDGE)) {
        return null;
      }
      return new MethodVisitor(OpenedClassReader.ASM_API) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String called, String calledDescriptor, boolean isInterface) {
          if (called.equals(name)) {
            method.bridgesTo = calledDescriptor;
          }
        }
      };
    }
  }
}
