package dev.fusebox.agent.weave.classfile;

import dev.fusebox.agent.weave.kotlin.KotlinClass;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;

/**
 * A class's supertypes, and the types of its annotations. Reading them is all that an unguarded
 * class costs as it loads.
 */
public final class ClassScan {
  private final String name;
  private final List<String> supertypes;
  private final int access;
  private final List<String> annotationTypes;
  private final boolean isKotlin;

  private ClassScan(ClassLayout layout, String name) {
    this.name = name;
    access = layout.access();
    supertypes = List.of(layout.supertypes());
    List<String> all = layout.annotationTypes();
    List<String> notable = new ArrayList<>();
    for (String type : all) {
      if (Hierarchy.mayBeAnnotated(type)) {
        notable.add(type);
      }
    }
    annotationTypes = List.copyOf(notable);
    isKotlin = all.contains(KotlinClass.METADATA);
  }

  /**
   * Scans a class file.
   *
   * @throws IllegalArgumentException if it is not one
   */
  public static ClassScan of(byte[] bytes) {
    String name = null;
    try {
      ClassLayout layout = new ClassLayout(bytes);
      name = layout.name();
      return new ClassScan(layout, name);
    } catch (RuntimeException | StackOverflowError e) {
      String subject = name == null ? "" : name.replace('/', '.') + " is ";
      throw new IllegalArgumentException(subject + "not a valid class file", e);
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

  public boolean isAnnotation() {
    return (access & Opcodes.ACC_ANNOTATION) != 0;
  }

  public boolean isKotlin() {
    return isKotlin;
  }

  /** The annotations on the class and its methods that may be Fusebox's, or carry one of those. */
  List<String> annotationTypes() {
    return annotationTypes;
  }
}
