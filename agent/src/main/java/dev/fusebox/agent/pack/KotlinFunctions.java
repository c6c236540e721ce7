package dev.fusebox.agent.pack;

import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out the top-level functions of Kotlin's library that no class in the jar calls. They come
 * by the thousand in one class, all of which the JVM would load and verify for the few that Javalin
 * uses.
 */
final class KotlinFunctions {
  private static final int NAME_AND_TYPE = 12;

  /** The name and descriptor of every member that a class refers to. */
  private final Set<String> called = new HashSet<>();

  /** Whether a file of this name holds such functions. */
  static boolean areIn(String fileName) {
    return fileName.contains("/kotlin/") && fileName.matches(".*Kt__[^$]*");
  }

  /** Notes what a class calls. */
  void keepFor(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset > 0 && reader.readByte(offset - 1) == NAME_AND_TYPE) {
        called.add(reader.readUTF8(offset, buffer) + reader.readUTF8(offset + 2, buffer));
      }
    }
  }

  /** A class of functions without those that are not called. */
  byte[] trim(byte[] classFile) {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor trimmer =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return name.startsWith("<") || called.contains(name + descriptor)
                ? super.visitMethod(access, name, descriptor, signature, exceptions)
                : null;
          }
        };
    new ClassReader(classFile).accept(trimmer, 0);
    return writer.toByteArray();
  }
}
