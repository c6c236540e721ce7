package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.GenericType;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.agent.weave.classfile.Signature;
import dev.fusebox.agent.weave.classfile.TypeOutline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The types around one class, read from their bytes as they are needed. Asking about one whose
 * bytes cannot be had throws a {@link TypeNotPresentException}.
 */
public final class Descriptions {
  static final Type OBJECT = Type.getType(Object.class);
  static final Type THROWABLE = Type.getType(Throwable.class);

  private final Hierarchy hierarchy;
  private final Map<String, TypeOutline> outlines = new HashMap<>();

  /** For classes that are read from their loader. */
  public Descriptions(Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
  }

  /** For a class that is being defined, whose loader may not have it as a resource. */
  public Descriptions(Hierarchy hierarchy, Candidates defined) {
    this(hierarchy);
    outlines.put(defined.outline().name, defined.outline());
  }

  /** A class by its binary or internal name. */
  static Type type(String name) {
    return Type.getObjectType(name.replace('.', '/'));
  }

  boolean exists(String binaryName) {
    return find(binaryName.replace('.', '/')) != null;
  }

  TypeOutline outline(Type type) {
    TypeOutline outline = find(type.getInternalName());
    if (outline == null) {
      throw new TypeNotPresentException(type.getClassName(), null);
    }
    return outline;
  }

  private @Nullable TypeOutline find(String name) {
    TypeOutline outline = outlines.get(name);
    if (outline == null) {
      outline = hierarchy.outline(name);
      if (outline == null && name.startsWith("dev/fusebox/")) {
        outline = Hierarchy.of(Descriptions.class.getClassLoader()).outline(name);
      }
      outlines.put(name, outline);
    }
    return outline;
  }

  MethodDescription method(Candidate candidate) {
    for (MethodDescription method : named(type(candidate.owner), candidate.method.name)) {
      if (method.outline.name.equals(candidate.method.name)
          && method.outline.descriptor.equals(candidate.method.descriptor)) {
        return method;
      }
    }
    throw new IllegalArgumentException("its class file cannot be read from its class loader");
  }

  /**
   * The methods of a name in a type and its supertypes, nearest first, with generics filled in. The
   * name may be the one in the class file, or the one in Kotlin's source.
   */
  List<MethodDescription> named(Type type, String name) {
    List<MethodDescription> found = new ArrayList<>();
    Set<Type> seen = new HashSet<>(Set.of(OBJECT));
    Deque<GenericType> next = new ArrayDeque<>(List.of(GenericType.of(type)));
    while (!next.isEmpty()) {
      GenericType owner = next.poll();
      // A supertype that cannot be read matters only if the method might be in it.
      if (!seen.add(owner.erasure())
          || (!found.isEmpty() && !exists(owner.erasure().getClassName()))) {
        continue;
      }
      TypeOutline outline = outline(owner.erasure());
      Signature signature =
          Signature.of(outline, owner.erasure().equals(type) ? null : owner.arguments());
      for (MethodOutline method : outline.methods) {
        if (isNamed(method, name)) {
          found.add(new MethodDescription(owner.erasure(), method, signature.of(method)));
        }
      }
      next.addAll(signature.types);
    }
    return found;
  }

  private static boolean isNamed(MethodOutline method, String name) {
    return method.name.equals(name)
        ? !(method.is(Opcodes.ACC_BRIDGE) && method.is(Opcodes.ACC_SYNTHETIC))
        : method.name.startsWith(name) && method.isWritten() && method.sourceName().equals(name);
  }

  /** The superclass of any class but {@code Object}. */
  Type superclass(Type type) {
    return type(outline(type).supertypes.get(0));
  }

  /**
   * Whether a value may be assigned to a variable. It reads no class file if the types are equal.
   */
  boolean fits(Type value, Type slot) {
    if (value.equals(slot) || isPrimitive(value) || isPrimitive(slot)) {
      return value.equals(slot);
    }
    if (value.getSort() == Type.ARRAY) {
      return slot.getSort() == Type.ARRAY
          ? fits(component(value), component(slot))
          : List.of(OBJECT, type("java.lang.Cloneable"), type("java.io.Serializable"))
              .contains(slot);
    }
    Set<Type> seen = new HashSet<>(Set.of(OBJECT));
    Deque<Type> next = new ArrayDeque<>(List.of(value));
    while (!next.isEmpty() && !seen.contains(slot)) {
      Type type = next.poll();
      if (seen.add(type) && !type.equals(slot)) {
        for (String supertype : outline(type).supertypes) {
          next.add(type(supertype));
        }
      }
    }
    return seen.contains(slot);
  }

  boolean isThrowable(Type type) {
    return fits(type, THROWABLE);
  }

  static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  static Type boxed(Type type) {
    return switch (type.getSort()) {
      case Type.BOOLEAN -> Type.getType(Boolean.class);
      case Type.CHAR -> Type.getType(Character.class);
      case Type.BYTE -> Type.getType(Byte.class);
      case Type.SHORT -> Type.getType(Short.class);
      case Type.INT -> Type.getType(Integer.class);
      case Type.FLOAT -> Type.getType(Float.class);
      case Type.LONG -> Type.getType(Long.class);
      case Type.DOUBLE -> Type.getType(Double.class);
      default -> type;
    };
  }

  private static Type component(Type array) {
    return Type.getType(array.getDescriptor().substring(1));
  }
}
