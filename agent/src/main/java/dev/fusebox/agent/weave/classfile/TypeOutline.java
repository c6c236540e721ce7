package dev.fusebox.agent.weave.classfile;

import dev.fusebox.agent.weave.annotation.AnnotationUse;
import dev.fusebox.agent.weave.annotation.Declarations;
import dev.fusebox.agent.weave.annotation.MetaAnnotations;
import dev.fusebox.agent.weave.kotlin.KotlinClass;
import dev.fusebox.core.settings.Declaration;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A class file's members and annotations. */
public final class TypeOutline extends ClassVisitor {
  private static final int MAJOR_VERSION_OFFSET = 6;

  public final String name;
  final int access;
  @Nullable String signature;

  /** The internal names of the superclass and then the direct interfaces. */
  public final List<String> supertypes = new ArrayList<>();

  /** The descriptor of each instance field, by its name. */
  public final Map<String, String> fields = new HashMap<>();

  public final List<String> staticFields = new ArrayList<>();
  public final List<AnnotationUse> annotations = new ArrayList<>();
  public final List<Declaration> declarations = new ArrayList<>();
  public final List<MethodOutline> methods = new ArrayList<>();

  /** The Kotlin classes whose functions go by this class's name, such as its companion. */
  public Set<String> parts = Set.of();

  private final Map<String, List<MethodOutline>> byName = new HashMap<>();

  private TypeOutline(ClassReader reader) {
    super(Opcodes.ASM9);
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
    short version = ByteBuffer.wrap(bytes).getShort(MAJOR_VERSION_OFFSET);
    if (version <= Opcodes.V25) {
      return new ClassReader(bytes);
    }
    // Only the constructor checks the version.
    ByteBuffer copy = ByteBuffer.wrap(bytes.clone());
    ClassReader reader =
        new ClassReader(copy.putShort(MAJOR_VERSION_OFFSET, (short) Opcodes.V25).array());
    copy.putShort(MAJOR_VERSION_OFFSET, version);
    return reader;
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
  public void visit(
      int version,
      int access,
      String name,
      @Nullable String signature,
      @Nullable String superclass,
      String[] interfaces) {
    this.signature = signature;
    if (superclass != null) {
      supertypes.add(superclass);
    }
    supertypes.addAll(List.of(interfaces));
  }

  @Override
  public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    return AnnotationUse.read(descriptor, annotations);
  }

  @Override
  public @Nullable FieldVisitor visitField(
      int access, String name, String descriptor, String signature, Object value) {
    if ((access & Opcodes.ACC_STATIC) != 0) {
      staticFields.add(name);
    } else {
      fields.put(name, descriptor);
    }
    return null;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodOutline method =
        new MethodOutline(
            access,
            name,
            descriptor,
            signature,
            exceptions == null ? List.of() : List.of(exceptions));
    methods.add(method);
    byName.putIfAbsent(name, new ArrayList<>(1));
    named(name).add(method);
    return new MethodReader(method);
  }

  private static final class MethodReader extends MethodVisitor {
    private final MethodOutline method;

    MethodReader(MethodOutline method) {
      super(Opcodes.ASM9);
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
      super(Opcodes.ASM9);
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodOutline method = inOrder.next();
      if (!method.is(Opcodes.ACC_BRIDGE)) {
        return null;
      }
      return new MethodVisitor(Opcodes.ASM9) {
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
