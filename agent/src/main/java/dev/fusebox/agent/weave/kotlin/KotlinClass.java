package dev.fusebox.agent.weave.kotlin;

import dev.fusebox.agent.weave.kotlin.KotlinMethod.Role;
import dev.fusebox.agent.weave.kotlin.MethodCode.Call;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A class that the Kotlin compiler made. Many of its generated methods are not marked as synthetic,
 * and carry copies of a function's annotations, so they are recognised by what their code does.
 */
public final class KotlinClass extends ClassVisitor {
  /** The annotation that every Kotlin class has. */
  public static final String METADATA = "kotlin/Metadata";

  /** A function that takes or returns a value class ends in a hash, and one of it in "-impl". */
  private static final Pattern VALUE_CLASS_SUFFIX = Pattern.compile("-(impl|[\\w-]{7})$");

  private static final Pattern HELPER_SUFFIX =
      Pattern.compile("\\$(default|annotations|suspendImpl|jd)$");
  private static final String DEFAULT_IMPLS = "$DefaultImpls";
  private static final String MULTIFILE_FACADE = "4";

  private final String name;
  private final boolean isFacade;
  private final Set<String> sourceNames;
  private final Map<String, MethodCode> methods = new LinkedHashMap<>();
  private final Set<String> parts = new LinkedHashSet<>();
  private boolean hasLineNumbers;

  /**
   * Reads a class.
   *
   * @param metadata the attributes of its {@link #METADATA}
   */
  public KotlinClass(ClassReader reader, Map<String, String> metadata) {
    super(Opcodes.ASM9);
    name = reader.getClassName();
    isFacade = MULTIFILE_FACADE.equals(metadata.get("k"));
    sourceNames = Set.copyOf(List.of(metadata.getOrDefault("d2", "").split(",", -1)));
    reader.accept(this, ClassReader.SKIP_FRAMES);
    for (MethodCode method : methods.values()) {
      hasLineNumbers |= method.hasLineNumbers;
      if (isFacade && !method.calls.isEmpty()) {
        parts.add(method.calls.get(0).owner());
      }
    }
  }

  /** The class of which one with this name would be a {@linkplain #parts part}; or else itself. */
  public static String whole(String className) {
    int end = Math.max(className.lastIndexOf('$'), className.lastIndexOf("__"));
    return end > 0 ? className.substring(0, end) : className;
  }

  /**
   * The classes whose functions the source calls by this class's name: its companion object, or the
   * files that {@code @JvmMultifileClass} joins.
   */
  public Set<String> parts() {
    return parts;
  }

  public KotlinMethod method(String methodName, String descriptor) {
    MethodCode code = Objects.requireNonNull(methods.get(methodName + descriptor));
    return new KotlinMethod(role(code), sourceName(code), code.parameterNames(), code.isInline());
  }

  private Role role(MethodCode method) {
    if (isStub(method)) {
      return Role.STUB;
    }
    if (hasLineNumbers
        && !method.hasLineNumbers
        && !method.is(Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) {
      for (Call call : method.calls) {
        if (call.name().equals(method.name)
            && call.opcode() != Opcodes.INVOKESTATIC
            && call.opcode() != Opcodes.INVOKESPECIAL) {
          return Role.DELEGATION;
        }
      }
      return Role.GENERATED;
    }
    return isDefaultAccessor(method) ? Role.GENERATED : Role.FUNCTION;
  }

  private boolean isStub(MethodCode method) {
    if (method.is(Opcodes.ACC_BRIDGE)) {
      // Since Kotlin 2.2, the method by which a class calls an interface's body is a bridge.
      return method.is(Opcodes.ACC_SYNTHETIC)
          || method.calls.size() != 1
          || !method.calls.get(0).owner().endsWith(DEFAULT_IMPLS)
          || name.endsWith(DEFAULT_IMPLS);
    }
    if (method.is(Opcodes.ACC_SYNTHETIC)
        && (!method.isAnnotated() || HELPER_SUFFIX.matcher(method.name).find())) {
      // Any other is a function that is hidden from Java, by @JvmSynthetic or by being reified.
      return true;
    }
    // The body of an interface's function is guarded where a class calls it, in a method that has
    // the object as its receiver. A private function has no such method.
    if (isFacade || (name.endsWith(DEFAULT_IMPLS) && !method.is(Opcodes.ACC_PRIVATE))) {
      return true;
    }
    return method.calls.size() == 1 && leadsToOwnFunction(method, method.calls.get(0));
  }

  private boolean leadsToOwnFunction(MethodCode method, Call call) {
    if (parts.contains(call.owner()) && method.is(Opcodes.ACC_STATIC)) {
      // This is what @JvmStatic makes of a companion's function.
      return call.name().equals(method.name) && call.descriptor().equals(method.descriptor);
    }
    MethodCode called =
        call.owner().equals(name) ? methods.get(call.name() + call.descriptor()) : null;
    if (called == null) {
      return false;
    }
    if (called.name.equals(method.name + "$default")) {
      // @JvmOverloads leaves parameters out, whereas the function itself is what this leads to.
      return !called.calls.isEmpty()
          && !called.calls.get(called.calls.size() - 1).descriptor().equals(method.descriptor)
          && method.annotations.contains("Lkotlin/jvm/JvmOverloads;");
    }
    // A value class implements an interface twice: for its box, and statically. Only the box's
    // method inherits annotations, so it is a stub only where it has copies of some.
    return called.name.equals(method.name + "-impl") && method.isAnnotated();
  }

  private boolean isDefaultAccessor(MethodCode method) {
    String property = withoutPrefix(sourceName(method));
    for (String field : method.calls.isEmpty() ? method.fields : Set.<String>of()) {
      String owned = field.replace("$delegate", "");
      if (!property.isEmpty()
          && (property.equalsIgnoreCase(owned) || property.equals(withoutPrefix(owned)))) {
        return true;
      }
    }
    return false;
  }

  /** The property's part of an accessor's name, in lower case; empty for any other name. */
  private static String withoutPrefix(String accessor) {
    for (String prefix : List.of("get", "set", "is")) {
      if (accessor.startsWith(prefix)) {
        return accessor.substring(prefix.length()).toLowerCase(Locale.ROOT);
      }
    }
    return "";
  }

  private String sourceName(MethodCode method) {
    // An internal function is public to the JVM, and has its module's name after a dollar sign.
    int dollar = method.is(Opcodes.ACC_PUBLIC) ? method.name.indexOf('$', 1) : -1;
    String mangled = dollar < 0 ? method.name : method.name.substring(0, dollar);
    String plain = VALUE_CLASS_SUFFIX.matcher(mangled).replaceFirst("");
    // A name in backticks may only look mangled.
    return sourceNames.contains(plain) || !withoutPrefix(plain).isEmpty() ? plain : method.name;
  }

  @Override
  public @Nullable FieldVisitor visitField(
      int access, String field, String descriptor, String signature, Object value) {
    if ((access & Opcodes.ACC_STATIC) != 0 && descriptor.equals("L" + name + "$" + field + ";")) {
      parts.add(name + "$" + field);
    }
    return null;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String methodName, String descriptor, String signature, String[] exceptions) {
    MethodCode method = new MethodCode(access, methodName, descriptor);
    methods.put(methodName + descriptor, method);
    return method;
  }
}
