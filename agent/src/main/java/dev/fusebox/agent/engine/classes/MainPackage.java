package dev.fusebox.agent.engine.classes;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** What the JVM was started with: its main class or jar, and the classes around that. */
public final class MainPackage {
  private static final int MAX_CLASSES = 20_000;

  private MainPackage() {}

  /** The main class or the jar's file name, without the arguments, which may hold secrets. */
  public static String applicationName() {
    String main = launched();
    return main.substring(Math.max(main.lastIndexOf('/'), main.lastIndexOf('\\')) + 1);
  }

  /** With {@code -jar} the class path is the jar, which tells where a path with spaces ends. */
  private static String launched() {
    String command = System.getProperty("sun.java.command", "java");
    String classPath = System.getProperty("java.class.path", "");
    return classPath.endsWith(".jar") && command.startsWith(classPath)
        ? classPath
        : command.split(" ", 2)[0];
  }

  /** The internal names of the class path's classes in and beneath the main class's package. */
  public static List<String> classNames() {
    List<String> files = new ArrayList<>();
    String main = mainClass().replace('.', '/');
    String folder = main.substring(0, main.lastIndexOf('/') + 1);
    for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
      try {
        files.addAll(filesIn(Path.of(entry), folder));
      } catch (IOException | UncheckedIOException | InvalidPathException unreadable) {
        // The JVM passes over such an entry too.
      }
    }
    return files.stream()
        .filter(name -> name.endsWith(".class") && (!folder.isEmpty() || !name.contains("/")))
        .map(name -> name.substring(0, name.length() - ".class".length()))
        .limit(MAX_CLASSES)
        .toList();
  }

  private static String mainClass() {
    String launched = launched();
    if (!launched.endsWith(".jar")) {
      return launched;
    }
    try (JarFile jar = new JarFile(launched, false)) {
      Manifest manifest = jar.getManifest();
      Attributes attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
      return String.valueOf(attributes.getValue(Attributes.Name.MAIN_CLASS));
    } catch (IOException unreadable) {
      return "";
    }
  }

  private static List<String> filesIn(Path entry, String folder) throws IOException {
    if (Files.isDirectory(entry)) {
      try (Stream<Path> files = Files.walk(entry.resolve(folder), folder.isEmpty() ? 1 : 32)) {
        return files
            .limit(MAX_CLASSES)
            .map(file -> entry.relativize(file).toString().replace(File.separatorChar, '/'))
            .toList();
      }
    }
    try (JarFile jar = new JarFile(entry.toFile(), false)) {
      return jar.stream().map(JarEntry::getName).filter(name -> name.startsWith(folder)).toList();
    }
  }
}
