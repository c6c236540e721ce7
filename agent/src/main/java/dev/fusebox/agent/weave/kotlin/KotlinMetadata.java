package dev.fusebox.agent.weave.kotlin;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Reads the one fact about a suspend function that only {@code @Metadata} has. Its {@code d1} is a
 * protocol buffer, a byte to each character, whose texts are indexes into its {@code d2}. Kotlin's
 * own reader would bring a megabyte of classes into the application's JVM.
 */
public final class KotlinMetadata extends ClassVisitor {
  // Field numbers, from the compiler's metadata.proto and jvm_metadata.proto.
  private static final int FILE_FUNCTION = 3;
  private static final int CLASS_FUNCTION = 9;
  private static final int FUNCTION_NAME = 2;
  private static final int FUNCTION_RESULT = 3;
  private static final int FUNCTION_SIGNATURE = 100;
  private static final int SIGNATURE_NAME = 1;
  private static final int SIGNATURE_DESCRIPTOR = 2;
  private static final int TYPE_NULLABLE = 3;

  private final List<String> data = new ArrayList<>();
  private final List<String> texts = new ArrayList<>();

  /** A number, or the fields of a message. */
  private record Field(int id, int number, ByteBuffer message) {}

  private KotlinMetadata() {
    super(Opcodes.ASM9);
  }

  /** Whether a suspend function's declared result may be null. False if the class does not say. */
  public static boolean returnsNullable(byte[] classFile, String method, String descriptor) {
    try {
      KotlinMetadata metadata = new KotlinMetadata();
      new ClassReader(classFile).accept(metadata, ClassReader.SKIP_CODE);
      return metadata.returnsNullable(method, descriptor);
    } catch (RuntimeException absentOrDamaged) {
      return false;
    }
  }

  private boolean returnsNullable(String method, String descriptor) {
    // A first character names the encoding, and a table of texts comes before the declarations.
    ByteBuffer bytes =
        ByteBuffer.wrap(String.join("", data).substring(1).getBytes(StandardCharsets.ISO_8859_1));
    var unused = message(bytes);
    for (Field function : fields(bytes)) {
      if (function.id != FILE_FUNCTION && function.id != CLASS_FUNCTION) {
        continue;
      }
      Field signature = find(function, FUNCTION_SIGNATURE);
      Field name = find(signature, SIGNATURE_NAME);
      if (is(find(signature, SIGNATURE_DESCRIPTOR), descriptor)
          && is(name != null ? name : find(function, FUNCTION_NAME), method)) {
        Field nullable = find(find(function, FUNCTION_RESULT), TYPE_NULLABLE);
        return nullable != null && nullable.number != 0;
      }
    }
    return false;
  }

  private boolean is(@Nullable Field text, String expected) {
    return text != null && texts.get(text.number).equals(expected);
  }

  private static @Nullable Field find(@Nullable Field parent, int id) {
    for (Field field : parent == null ? List.<Field>of() : fields(parent.message.duplicate())) {
      if (field.id == id) {
        return field;
      }
    }
    return null;
  }

  /** The messages that are read here hold only variable-length numbers and other messages. */
  private static List<Field> fields(ByteBuffer bytes) {
    List<Field> fields = new ArrayList<>();
    while (bytes.hasRemaining()) {
      int tag = number(bytes);
      fields.add(
          (tag & 7) == 0
              ? new Field(tag >>> 3, number(bytes), ByteBuffer.allocate(0))
              : new Field(tag >>> 3, 0, message(bytes)));
    }
    return fields;
  }

  private static ByteBuffer message(ByteBuffer bytes) {
    int length = number(bytes);
    ByteBuffer message = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return message;
  }

  private static int number(ByteBuffer bytes) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return (int) value;
      }
    }
  }

  @Override
  public @Nullable AnnotationVisitor visitAnnotation(String type, boolean visible) {
    return type.equals("L" + KotlinClass.METADATA + ";") ? reader(new ArrayList<>()) : null;
  }

  private AnnotationVisitor reader(List<String> values) {
    return new AnnotationVisitor(Opcodes.ASM9) {
      @Override
      public void visit(@Nullable String name, Object value) {
        values.add(value.toString());
      }

      @Override
      public @Nullable AnnotationVisitor visitArray(String name) {
        return name.equals("d1") ? reader(data) : name.equals("d2") ? reader(texts) : null;
      }
    };
  }
}
