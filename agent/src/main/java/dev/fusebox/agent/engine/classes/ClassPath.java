package dev.fusebox.agent.engine.classes;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/**
 * Lists classes by the names of their files: those on the class path and the module path, and the
 * application's own in a fat jar or an executable war. Jars inside jars are not opened.
 */
public final class ClassPath {
  private static final int MAX_FILES_IN_A_FOLDER = 200_000;
  private static final String CLASS = ".class";
  private static final List<String> CLASS_FOLDERS =
      List.of("BOOT-INF/classes/", "WEB-INF/classes/");

  private final Predicate<String> wanted;
  private final Set<Path> visited = new HashSet<>();
  private final Set<String> found = new HashSet<>();

  private ClassPath(Predicate<String> wanted) {
    this.wanted = wanted;
  }

  /** The binary names that pass a test. */
  public static Set<String> classNames(Predicate<String> wanted) {
    ClassPath search = new ClassPath(wanted);
    for (File entry : entries("java.class.path")) {
      search.visit(entry.toURI());
    }
    for (File entry : entries("jdk.module.path")) {
      boolean holdsModules = entry.isDirectory() && !new File(entry, "module-info.class").exists();
      File[] modules = holdsModules ? entry.listFiles() : null;
      for (File module : modules == null ? new File[] {entry} : modules) {
        search.visit(module.toURI());
      }
    }
    return search.found;
  }

  private static List<File> entries(String property) {
    return Stream.of(System.getProperty(property, "").split(File.pathSeparator, -1))
        .filter(entry -> !entry.isEmpty())
        .map(File::new)
        .toList();
  }

  private void visit(URI entry) {
    try {
      Path path = Path.of(entry).normalize();
      if (!visited.add(path)) {
        return;
      }
      if (Files.isDirectory(path)) {
        visitFolder(path);
      } else {
        visitJar(path);
      }
    } catch (IOException
        | UncheckedIOException
        | IllegalArgumentException
        | FileSystemNotFoundException unreadable) {
      // The JVM passes over such an entry too.
    }
  }

  private void visitFolder(Path folder) throws IOException {
    Path real = folder.toRealPath();
    try (Stream<Path> files = Files.walk(real)) {
      files
          .limit(MAX_FILES_IN_A_FOLDER)
          .forEach(file -> add(real.relativize(file).toString().replace(File.separatorChar, '/')));
    }
  }

  private void visitJar(Path file) throws IOException {
    try (JarFile jar = new JarFile(file.toFile(), false)) {
      jar.stream().forEach(entry -> add(entry.getName()));
      Manifest manifest = jar.getManifest();
      String more =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      if (more != null && !more.isBlank()) {
        for (String entry : more.strip().split(" +", -1)) {
          visit(file.toUri().resolve(entry));
        }
      }
    }
  }

  private void add(String file) {
    if (!file.endsWith(CLASS)) {
      return;
    }
    int start = CLASS_FOLDERS.stream().filter(file::startsWith).mapToInt(String::length).sum();
    String name = file.substring(start, file.length() - CLASS.length()).replace('/', '.');
    // A hyphen marks what is no package, such as META-INF/versions.
    if (name.indexOf('-') < 0 && wanted.test(name)) {
      found.add(name);
    }
  }
}
