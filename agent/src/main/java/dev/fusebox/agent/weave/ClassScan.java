package dev.fusebox.agent.weave;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * What a class file's constant pool says. This is all that an unguarded class costs as it loads.
 */
public final class ClassScan {
  private static final byte[] ANNOTATION_PREFIX = "Ldev/fusebox/".getBytes(US_ASCII);

  private final String name;
  private final List<String> supertypes;
  private final int access;
  private final boolean mentionsAnnotations;

  private ClassScan(ClassLayout layout) {
    name = layout.name();
    access = layout.access();
    supertypes = List.of(layout.supertypes());
    mentionsAnnotations = layout.hasTypeAfter(ANNOTATION_PREFIX);
  }

  /**
   * Scans a class file.
   *
   * @throws IllegalArgumentException if it is not one
   */
  public static ClassScan of(byte[] bytes) {
    try {
      return new ClassScan(new ClassLayout(bytes));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException("not a valid class file", e);
    }
  }

  /** The internal name, such as {@code com/acme/Orders}. */
  public String name() {
    return name;
  }

  /** The internal names of the superclass and then the direct interfaces. */
  public List<String> supertypes() {
    return supertypes;
  }

  public boolean isInterface() {
    return (access & Opcodes.ACC_INTERFACE) != 0;
  }

  boolean isFinal() {
    return (access & Opcodes.ACC_FINAL) != 0;
  }

  /** False only if the class surely has no Fusebox annotation. */
  boolean mentionsAnnotations() {
    return mentionsAnnotations;
  }
}
