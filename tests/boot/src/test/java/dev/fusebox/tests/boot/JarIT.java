package dev.fusebox.tests.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.Build;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class JarIT {
  private static List<String> entries() throws IOException {
    try (ZipFile jar = new ZipFile(Build.agentJar().toFile())) {
      return jar.stream().map(ZipEntry::getName).toList();
    }
  }

  private static byte[] read(String name) throws IOException {
    try (ZipFile jar = new ZipFile(Build.agentJar().toFile())) {
      return jar.getInputStream(jar.getEntry(name)).readAllBytes();
    }
  }

  @Test
  void theClassPathSeesOnlyTheBootClasses() throws IOException {
    assertThat(entries())
        .filteredOn(name -> name.endsWith(".class"))
        .isNotEmpty()
        .allMatch(name -> name.startsWith("dev/fusebox/agent/boot/"));
  }

  @Test
  void noServiceOrResourceOfALibraryIsVisible() throws IOException {
    assertThat(entries())
        .filteredOn(name -> !name.startsWith("private/") && !name.endsWith(".class"))
        .allMatch(name -> name.matches("META-INF/(MANIFEST.MF|LICENSE|[^/]+\\.txt|licenses/.*)"));
  }

  @Test
  void clientLibrariesAreNotBundled() throws IOException {
    assertThat(entries())
        .noneMatch(
            name -> name.matches("private/(okhttp3|reactor|io/grpc|org/springframework)/.*"));
  }

  @Test
  void theNoticesNameEveryBundledLibraryAndNoOther() throws IOException {
    List<String> named =
        new String(read("META-INF/THIRD-PARTY.txt"), UTF_8)
            .lines()
            .filter(line -> line.startsWith("  "))
            .map(line -> line.strip().split(" ", 2)[0] + "-")
            .toList();
    List<String> bundled = new String(read("META-INF/libraries.txt"), UTF_8).lines().toList();
    assertThat(named).allMatch(name -> bundled.stream().anyMatch(jar -> jar.startsWith(name)));
    assertThat(bundled)
        .filteredOn(library -> !library.startsWith("fusebox-"))
        .isNotEmpty()
        .allMatch(library -> named.stream().anyMatch(library::startsWith));
  }

  @Test
  void theEntryClassLoadsOnJava8() throws IOException {
    assertThat(ByteBuffer.wrap(read("dev/fusebox/agent/boot/Entry.class")).getShort(6))
        .isEqualTo((short) 52);
  }

  @Test
  void theAnnotationsAreAModuleThatNeedsOnlyJavaBase() {
    ModuleDescriptor module =
        ModuleFinder.of(Build.annotationsJar()).find("dev.fusebox").orElseThrow().descriptor();
    assertThat(module.requires())
        .extracting(ModuleDescriptor.Requires::name)
        .containsOnly("java.base");
  }
}
