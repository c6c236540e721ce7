package dev.fusebox.agent.weave;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.OpenedClassReader;

/** What a class file's constant pool says. This is all that most classes cost as they load. */
public final class ClassScan {
  private static final byte[] ANNOTATION_PREFIX = "Ldev/fusebox/".getBytes(US_ASCII);
  private static final int UTF8_TAG = 1;

  private final String name;
  private final List<String> supertypes;
  private final int access;
  private final boolean mentionsAnnotations;

  private ClassScan(ClassReader reader, byte[] bytes) {
    name = Objects.requireNonNull(reader.getClassName());
    access = reader.getAccess();
    List<String> direct = new ArrayList<>();
    if (reader.getSuperName() != null) {
      direct.add(reader.getSuperName());
    }
    direct.addAll(Arrays.asList(reader.getInterfaces()));
    supertypes = List.copyOf(direct);
    mentionsAnnotations = mentionsAnnotations(reader, bytes);
  }

  /**
   * Scans a class file.
   *
   * @throws IllegalArgumentException if it is not one
   */
  public static ClassScan of(byte[] bytes) {
    try {
      return new ClassScan(reader(bytes), bytes);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException("not a valid class file", e);
    }
  }

  /** A reader that also takes class files newer than it knows: their layout does not change. */
  static ClassReader reader(byte[] bytes) {
    return OpenedClassReader.of(bytes, true);
  }

  private static boolean mentionsAnnotations(ClassReader reader, byte[] bytes) {
    int prefix = ANNOTATION_PREFIX.length;
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset == 0 || bytes[offset - 1] != UTF8_TAG) {
        continue;
      }
      int text = offset + 2;
      if (reader.readUnsignedShort(offset) > prefix
          && bytes[text + 1] == 'd'
          && Arrays.equals(bytes, text, text + prefix, ANNOTATION_PREFIX, 0, prefix)
          && Character.isUpperCase(bytes[text + prefix])) {
        return true;
      }
    }
    return false;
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
