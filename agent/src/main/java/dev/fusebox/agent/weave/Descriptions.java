package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.agent.weave.classfile.TypeOutline;
import dev.fusebox.core.invoke.MemberRefs.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Byte Buddy's view of the types around one class, parsed from their bytes as they are needed. */
public final class Descriptions implements ClassFileLocator {
  private final Hierarchy hierarchy;
  private final String subject;
  private final byte @Nullable [] subjectBytes;
  private @Nullable TypePool pool;

  /** For classes that are read from their loader. */
  public Descriptions(Hierarchy hierarchy) {
    this(hierarchy, "", null);
  }

  /** For a class that is being defined from these bytes. */
  public Descriptions(Hierarchy hierarchy, String binaryName, byte @Nullable [] bytes) {
    this.hierarchy = hierarchy;
    this.subject = binaryName;
    this.subjectBytes = bytes;
  }

  @Override
  public Resolution locate(String name) {
    String internalName = name.replace('.', '/');
    byte[] bytes = name.equals(subject) ? subjectBytes : null;
    if (bytes == null) {
      bytes = hierarchy.bytes(internalName);
    }
    if (bytes == null && name.startsWith("dev.fusebox.")) {
      bytes = Hierarchy.of(Descriptions.class.getClassLoader()).bytes(internalName);
    }
    return bytes == null ? new Resolution.Illegal(name) : new Resolution.Explicit(bytes);
  }

  @Override
  public void close() {}

  /** A type by its binary or internal name. Using one that is missing throws. */
  TypeDescription type(String name) {
    if (pool == null) {
      pool =
          new TypePool.Default.WithLazyResolution(
              new TypePool.CacheProvider.Simple(), this, TypePool.Default.ReaderMode.FAST);
    }
    return pool.describe(name.replace('/', '.')).resolve();
  }

  boolean exists(String binaryName) {
    return locate(binaryName).isResolved();
  }

  MethodDescription method(Candidate candidate) {
    for (MethodDescription method : named(type(candidate.owner), candidate.method.name)) {
      if (method.getName().equals(candidate.method.name)
          && method.asDefined().getDescriptor().equals(candidate.method.descriptor)) {
        return method;
      }
    }
    throw new IllegalArgumentException("its class file cannot be read from its class loader");
  }

  /**
   * The methods of a name in a type and its supertypes, nearest first, with generics filled in. The
   * name may be the one in the class file, or the one in Kotlin's source.
   */
  List<MethodDescription> named(TypeDescription type, String name) {
    List<MethodDescription> found = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    Deque<TypeDefinition> next = new ArrayDeque<>(List.of(type));
    while (!next.isEmpty()) {
      TypeDefinition owner = next.poll();
      String ownerName = owner.asErasure().getName();
      if (!seen.add(ownerName) || ownerName.equals("java.lang.Object")) {
        continue;
      }
      try {
        for (MethodDescription method : owner.getDeclaredMethods()) {
          if (!(method.isBridge() && method.isSynthetic()) && isNamed(method, name)) {
            found.add(method);
          }
        }
        if (owner.getSuperClass() != null) {
          next.add(owner.getSuperClass());
        }
        next.addAll(owner.getInterfaces());
      } catch (TypePool.Resolution.NoSuchTypeException e) {
        // A supertype that cannot be read matters only if the method might be in it.
        if (found.isEmpty()) {
          throw e;
        }
      }
    }
    return found;
  }

  private boolean isNamed(MethodDescription method, String name) {
    if (method.getName().equals(name) || !method.getName().startsWith(name)) {
      return method.getName().equals(name);
    }
    TypeOutline owner = hierarchy.outline(method.getDeclaringType().asErasure().getInternalName());
    for (MethodOutline written :
        owner == null ? List.<MethodOutline>of() : owner.named(method.getName())) {
      if (written.isWritten() && written.sourceName().equals(name)) {
        return true;
      }
    }
    return false;
  }

  static Member member(MethodDescription method) {
    return new Member(
        method.getDeclaringType().asErasure().getName(),
        method.getName(),
        method.asDefined().getDescriptor(),
        method.isStatic());
  }

  /** Assignability that reads no class file when the names are equal. */
  static boolean fits(TypeDescription value, TypeDescription slot) {
    return value.getName().equals(slot.getName()) || value.isAssignableTo(slot);
  }

  static boolean isThrowable(TypeDescription type) {
    return type.represents(Throwable.class) || type.isAssignableTo(Throwable.class);
  }
}
