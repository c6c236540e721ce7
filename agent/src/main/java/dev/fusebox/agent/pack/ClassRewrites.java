package dev.fusebox.agent.pack;

import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.core.bridge.OutOfLine;
import dev.fusebox.core.bridge.Ticket;
import java.nio.ByteBuffer;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** The changes to class files that the compiler cannot make. */
final class ClassRewrites {
  private static final List<Class<?>> BRIDGE = List.of(Bridge.class, Ticket.class);
  private static final int MAJOR_VERSION_OFFSET = 6;

  private ClassRewrites() {}

  /** Marks a class that uses nothing newer as Java 8 bytecode. */
  static byte[] forJava8(byte[] classFile) {
    return ByteBuffer.wrap(classFile).putShort(MAJOR_VERSION_OFFSET, (short) Opcodes.V1_8).array();
  }

  /** Moves the bridge to {@code java.lang} in a class or file name. */
  static String renameBridge(String name) {
    String renamed = name;
    for (Class<?> type : BRIDGE) {
      String moved = "java.lang.Fusebox" + type.getSimpleName() + "2";
      renamed =
          renamed
              .replace(type.getName(), moved)
              .replace(type.getName().replace('.', '/'), moved.replace('.', '/'));
    }
    return renamed;
  }

  /** Moves the bridge to {@code java.lang} wherever a class names it, text constants included. */
  static byte[] renameBridge(byte[] classFile) {
    Remapper remapper =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String internalName) {
            return renameBridge(internalName);
          }

          @Override
          public String mapDesc(String descriptor) {
            return descriptor.equals(OutOfLine.class.descriptorString())
                ? "Ljdk/internal/vm/annotation/DontInline;"
                : super.mapDesc(descriptor);
          }

          @Override
          public Object mapValue(Object value) {
            return value instanceof String text ? renameBridge(text) : super.mapValue(value);
          }
        };
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(classFile).accept(new ClassRemapper(writer, remapper), 0);
    return writer.toByteArray();
  }
}
