package dev.fusebox.agent.weave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.classfile.TypeOutline;
import dev.fusebox.agent.weave.inline.GuardAdvice;
import dev.fusebox.agent.weave.inline.Inliner;
import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.core.bridge.Ticket;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Class files and loaders that javac and the class path never give. */
class OddClassFilesTest {
  private static final String ECHO = "(JLa/Missing;)La/Missing;";

  /** A class whose initialiser calls a method that takes and returns a type that does not exist. */
  private static byte[] classFile(int version) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(version, Opcodes.ACC_PUBLIC, "a/Odd", null, "java/lang/Object", null);
    MethodVisitor echo = writer.visitMethod(Opcodes.ACC_STATIC, "echo", ECHO, null, null);
    echo.visitCode();
    // It leaves two values under its result, and puts another type in an argument's slot.
    echo.visitVarInsn(Opcodes.LLOAD, 0);
    echo.visitInsn(Opcodes.ICONST_1);
    echo.visitVarInsn(Opcodes.ALOAD, 2);
    echo.visitInsn(Opcodes.FCONST_0);
    echo.visitVarInsn(Opcodes.FSTORE, 2);
    echo.visitInsn(Opcodes.ARETURN);
    echo.visitMaxs(0, 0);
    MethodVisitor start = writer.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
    start.visitCode();
    start.visitInsn(Opcodes.LCONST_0);
    start.visitInsn(Opcodes.ACONST_NULL);
    start.visitMethodInsn(Opcodes.INVOKESTATIC, "a/Odd", "echo", ECHO, false);
    start.visitInsn(Opcodes.RETURN);
    start.visitMaxs(0, 0);
    writer.visitSource("Odd.java", null);
    return writer.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_1, Opcodes.V1_5, Opcodes.V1_6, Opcodes.V17})
  void aMethodOfAnyAgeIsWovenThoughItsTypesAreMissing(int version) throws Exception {
    AtomicInteger calls = new AtomicInteger();
    Ticket ticket =
        new Ticket(false) {
          @Override
          protected boolean returned(long start) {
            calls.incrementAndGet();
            return true;
          }
        };
    int id =
        Bridge.add(
            new Bridge() {
              @Override
              protected Ticket admit(Object self, long now) {
                return ticket;
              }
            });
    byte[] woven = Inliner.weave(classFile(version), new GuardAdvice(), Map.of("echo" + ECHO, id));
    ClassLoader loader =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            return name.equals("a.Odd")
                ? defineClass(name, woven, 0, woven.length)
                : super.findClass(name);
          }
        };

    Class.forName("a.Odd", true, loader);

    assertThat(calls).hasValue(1);
  }

  @Test
  void aClassFileThatIsNewerThanAsmIsWovenAndKeepsItsVersion() {
    byte[] bytes = classFile(Opcodes.V17);
    ByteBuffer.wrap(bytes).putShort(6, (short) 200);

    byte[] woven = Inliner.weave(bytes, new GuardAdvice(), Map.of("echo" + ECHO, 0));

    assertThat(woven).hasSizeGreaterThan(bytes.length);
    assertThat(ByteBuffer.wrap(woven).getShort(6)).isEqualTo((short) 200);
  }

  @Test
  void anAttributeThatLeadsBackwardsIsRefused() {
    byte[] bytes = classFile(Opcodes.V17);
    ByteBuffer.wrap(bytes).putInt(bytes.length - 6, -6);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> TypeOutline.of(bytes))
        .withMessage("a.Odd is not a valid class file");
  }

  private static ClassScan scanThrough(Supplier<InputStream> resource) {
    ClassLoader loader =
        new ClassLoader() {
          @Override
          public InputStream getResourceAsStream(String name) {
            return resource.get();
          }
        };
    try {
      return Hierarchy.of(loader).scan("a/Odd");
    } finally {
      Reference.reachabilityFence(loader);
    }
  }

  @Test
  void aLoaderThatThrowsOrGivesCipherTextOnlyLacksTheClass() {
    Supplier<InputStream> stopped =
        () -> {
          throw new IllegalStateException("this web application has been stopped");
        };

    assertThat(scanThrough(stopped)).isNull();
    assertThat(scanThrough(() -> new ByteArrayInputStream(new byte[100]))).isNull();
    assertThat(scanThrough(() -> new ByteArrayInputStream(classFile(Opcodes.V17))).supertypes())
        .containsExactly("java/lang/Object");
  }

  @Test
  void checkingAFolderThatLinksToItselfNamesTheLoop(@TempDir Path folder) throws IOException {
    Files.createSymbolicLink(folder.resolve("again"), folder);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> BuildCheck.of(List.of(folder), List.of(), List.of()))
        .withMessageContainingAll("cannot be read", "again");
  }
}
