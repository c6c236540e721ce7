package dev.fusebox.agent.weave;

import dev.fusebox.agent.settings.Declaration;
import dev.fusebox.agent.settings.Section;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * A class file's methods and annotations. Attributes are read as text, and only where they were
 * written, so that they pass through the same checks as those of a config file.
 */
public final class TypeOutline extends ClassVisitor {
  private static final String PACKAGE = "Ldev/fusebox/";

  final String name;
  final int access;
  final List<Declaration> declarations = new ArrayList<>();
  final List<MethodOutline> methods = new ArrayList<>();
  @Nullable Map<String, String> transactional;
  private final Map<String, List<MethodOutline>> byName = new HashMap<>();

  private TypeOutline(ClassReader reader) {
    super(OpenedClassReader.ASM_API);
    name = reader.getClassName();
    access = reader.getAccess();
  }

  /**
   * Reads a class file.
   *
   * @throws IllegalArgumentException if it is not one
   */
  public static TypeOutline of(byte[] bytes) {
    try {
      new ClassLayout(bytes).checkMembers();
      ClassReader reader = reader(bytes);
      TypeOutline outline = new TypeOutline(reader);
      reader.accept(outline, ClassReader.SKIP_CODE);
      reader.accept(outline.new Bridges(), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      return outline;
    } catch (RuntimeException | StackOverflowError e) {
      String name = ClassScan.of(bytes).name().replace('/', '.');
      throw new IllegalArgumentException(name + " is not a valid class file", e);
    }
  }

  /** A reader that also takes class files newer than it knows: their layout does not change. */
  static ClassReader reader(byte[] bytes) {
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
  List<MethodOutline> named(String methodName) {
    return byName.getOrDefault(methodName, List.of());
  }

  String binaryName() {
    return name.replace('/', '.');
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    if (isTransactional(descriptor)) {
      transactional = new HashMap<>();
      return new Attributes(transactional);
    }
    return declare(descriptor, declarations);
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

  private static boolean isTransactional(String descriptor) {
    return descriptor.endsWith("/Transactional;");
  }

  private @Nullable AnnotationVisitor declare(String descriptor, List<Declaration> into) {
    if (!descriptor.startsWith(PACKAGE)) {
      return null;
    }
    String simpleName = descriptor.substring(PACKAGE.length(), descriptor.length() - 1);
    if (simpleName.startsWith("RateLimited$")) {
      return new Repeated(into);
    }
    Section section = Section.ofAnnotation(simpleName);
    if (section == null) {
      return null;
    }
    Map<String, String> attributes = new HashMap<>();
    into.add(new Declaration(section, attributes, name));
    return new Attributes(attributes);
  }

  private final class MethodReader extends MethodVisitor {
    private final MethodOutline method;

    MethodReader(MethodOutline method) {
      super(OpenedClassReader.ASM_API);
      this.method = method;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      if (isTransactional(descriptor)) {
        method.transactional = new HashMap<>();
        return new Attributes(method.transactional);
      }
      return declare(descriptor, method.declarations);
    }

    @Override
    public @Nullable AnnotationVisitor visitParameterAnnotation(
        int parameter, String descriptor, boolean visible) {
      if (descriptor.equals(PACKAGE + "Cost;")) {
        method.costs.add(parameter);
      } else if (descriptor.equals(PACKAGE + "Key;")) {
        Map<String, String> attributes = new HashMap<>();
        method.keys.put(parameter, attributes);
        return new Attributes(attributes);
      }
      return null;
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

  /** The container that the compiler wraps around a repeated annotation. */
  private final class Repeated extends AnnotationVisitor {
    private final List<Declaration> into;

    Repeated(List<Declaration> into) {
      super(OpenedClassReader.ASM_API);
      this.into = into;
    }

    @Override
    public AnnotationVisitor visitArray(String attribute) {
      return this;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String attribute, String descriptor) {
      return declare(descriptor, into);
    }
  }

  /** Collects attributes as text; an array's elements get commas between them. */
  private static final class Attributes extends AnnotationVisitor {
    private final Map<String, String> into;
    private String array = "";

    Attributes(Map<String, String> into) {
      super(OpenedClassReader.ASM_API);
      this.into = into;
    }

    @Override
    public void visit(@Nullable String attribute, Object value) {
      String text = value instanceof Type type ? type.getClassName() : value.toString();
      if (attribute == null) {
        into.put(array, into.get(array) + "," + text);
      } else if (attribute.equals("value") || !(text.isEmpty() || value.equals(Type.VOID_TYPE))) {
        // An empty text and void.class are how an annotation spells "unset".
        into.put(attribute, text);
      }
    }

    @Override
    public void visitEnum(@Nullable String attribute, String descriptor, String value) {
      visit(attribute, value);
    }

    @Override
    public AnnotationVisitor visitArray(String attribute) {
      array = attribute;
      into.put(attribute, "");
      return this;
    }
  }
}
