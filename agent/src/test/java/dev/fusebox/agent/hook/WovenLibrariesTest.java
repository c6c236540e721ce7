package dev.fusebox.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.agent.weave.classfile.TypeOutline;
import dev.fusebox.agent.weave.inline.GuardAdvice;
import dev.fusebox.agent.weave.inline.Inliner;
import dev.fusebox.core.bridge.Bridge;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;

/** Gives every method of a real library both advices, and has the JVM verify and run the result. */
class WovenLibrariesTest {

  @Test
  void kotlinsStandardLibraryStillVerifiesAndWorks() throws Exception {
    WovenJar kotlin = new WovenJar(Class.forName("kotlin.Unit"));

    assertThat(kotlin.verifyAll()).isGreaterThan(500);
    assertThat(
            kotlin
                .loadClass("kotlin.UnsignedKt")
                .getMethod("ulongToString", long.class, int.class)
                .invoke(null, -1L, 16))
        .isEqualTo("ffffffffffffffff");
  }

  @Test
  void soDoesALibraryForJava5WhichHasNoStackMapFrames() throws Exception {
    WovenJar asm = new WovenJar(ClassReader.class);

    assertThat(asm.verifyAll()).isGreaterThan(20);
    Class<?> reader = asm.loadClass(ClassReader.class.getName());
    Object reading = reader.getConstructor(String.class).newInstance(getClass().getName());
    assertThat(reader.getMethod("getSuperName").invoke(reading)).isEqualTo("java/lang/Object");
  }

  private static final class WovenJar extends ClassLoader {
    private final Map<String, byte[]> classes = new HashMap<>();
    private final int idleSite = Bridge.add(new Bridge() {});

    WovenJar(Class<?> member) throws Exception {
      super(member.getClassLoader());
      File file = new File(member.getProtectionDomain().getCodeSource().getLocation().toURI());
      try (ZipFile jar = new ZipFile(file)) {
        for (ZipEntry entry : jar.stream().toList()) {
          if (entry.getName().matches("[^-]*\\.class")) {
            add(jar, entry);
          }
        }
      }
    }

    private void add(ZipFile jar, ZipEntry entry) throws IOException {
      byte[] bytes = jar.getInputStream(entry).readAllBytes();
      TypeOutline outline = TypeOutline.of(bytes);
      Map<String, Integer> ids = new HashMap<>();
      outline.bodies().forEach(method -> ids.put(method, idleSite));
      for (var advice : List.of(new HookAdvice(), new GuardAdvice())) {
        bytes = Inliner.weave(bytes, advice, ids);
      }
      classes.put(outline.binaryName(), bytes);
    }

    /** Returns how many classes there are. */
    int verifyAll() throws ClassNotFoundException {
      for (String name : classes.keySet()) {
        // Reflection links a class, and so verifies it, without initialising it.
        assertThat(loadClass(name).getConstructors()).isNotNull();
      }
      return classes.size();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      byte[] bytes = classes.get(name);
      if (bytes == null) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }
  }
}
