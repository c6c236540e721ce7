package dev.fusebox.agent.pack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

class RecordMethodsTest {
  @SuppressWarnings("ArrayRecordComponent") // An array must still be compared by identity.
  public record Sample(
      boolean z,
      char c,
      byte b,
      short s,
      int i,
      float f,
      long l,
      double d,
      @Nullable String text,
      int[] array) {}

  private static final Object[] VALUES = {
    true, 'c', (byte) -1, (short) 2, 3, Float.NaN, 1L << 40, 0.0, "text", new int[0]
  };
  private static final @Nullable Object[] OTHERS = {
    false, 'd', (byte) 1, (short) -2, 4, 1F, 1L << 41, -0.0, null, new int[0]
  };

  @Test
  void aRewrittenRecordComparesAndHashesAsTheJvmWould() throws Exception {
    byte[] bytes;
    try (InputStream in = Sample.class.getResourceAsStream("RecordMethodsTest$Sample.class")) {
      bytes = RecordMethods.writeOut(in.readAllBytes());
    }
    Constructor<?> rewritten = define(bytes).getConstructors()[0];
    Constructor<?> original = Sample.class.getConstructors()[0];

    Object record = rewritten.newInstance(VALUES);
    assertThat(dynamicCalls(bytes)).containsExactly("toString");
    assertThat(record.equals(rewritten.newInstance(VALUES))).isTrue();
    assertThat(record.equals(original.newInstance(VALUES))).isFalse();
    for (int i = 0; i < VALUES.length; i++) {
      Object[] changed = VALUES.clone();
      changed[i] = OTHERS[i];
      Object other = rewritten.newInstance(changed);
      assertThat(other.equals(record)).as("component %d", i).isFalse();
      assertThat(other).hasSameHashCodeAs(original.newInstance(changed));
    }
  }

  private static Class<?> define(byte[] bytes) {
    return new ClassLoader() {
      final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
    }.defined;
  }

  private static List<String> dynamicCalls(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    List<String> names = new ArrayList<>();
    for (var method : type.methods) {
      for (var instruction : method.instructions) {
        if (instruction instanceof InvokeDynamicInsnNode call) {
          names.add(call.name);
        }
      }
    }
    return names;
  }
}
