package dev.fusebox.agent.weave.classfile;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** The classes in jars, fat jars and folders, served as resources. It defines none of them. */
public final class ClassFiles extends ClassLoader {
  private static final int MAX_CLASS_BYTES = 16 << 20;
  private static final long MAX_TOTAL_BYTES = 1L << 30;
  private static final int MAX_NESTING = 3;

  private final Map<String, byte[]> classes = new HashMap<>();
  private long total;

  public ClassFiles() {
    super(getPlatformClassLoader());
  }

  /** Reads a jar, a class file or a folder of either, and returns the classes that are new. */
  public List<ClassScan> add(Path input) {
    if (!Files.exists(input)) {
      throw new IllegalArgumentException(input + ": there is no such file or folder");
    }
    List<ClassScan> added = new ArrayList<>();
    Path reading = input;
    try (Stream<Path> files = Files.walk(input, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        reading = file;
        if (isClass(file.toString())) {
          try (InputStream in = Files.newInputStream(file)) {
            addClass(file.toString(), in, added);
          }
        } else if (isArchive(file.toString()) || file.equals(input)) {
          addArchive(file, added);
        }
      }
    } catch (UncheckedIOException e) {
      throw new IllegalArgumentException(input + " cannot be read: " + e.getCause(), e);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          reading + " cannot be read as a jar: " + e.getMessage(), e);
    }
    return added;
  }

  private void addArchive(Path file, List<ClassScan> added) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        try (InputStream in = zip.getInputStream(entry)) {
          addEntry(file + "!/" + entry.getName(), in, 1, added);
        }
      }
    }
  }

  private void addEntry(String place, InputStream in, int depth, List<ClassScan> added)
      throws IOException {
    if (isClass(place)) {
      addClass(place, in, added);
    } else if (isArchive(place)) {
      if (depth == MAX_NESTING) {
        throw new IllegalArgumentException(place + ": jars are nested over " + depth + " deep");
      }
      ZipInputStream nested = new ZipInputStream(in);
      for (ZipEntry entry; (entry = nested.getNextEntry()) != null; ) {
        addEntry(place + "!/" + entry.getName(), nested, depth + 1, added);
      }
    }
  }

  private void addClass(String place, InputStream in, List<ClassScan> added) throws IOException {
    byte[] bytes = in.readNBytes(MAX_CLASS_BYTES + 1);
    total += bytes.length;
    if (bytes.length > MAX_CLASS_BYTES || total > MAX_TOTAL_BYTES) {
      throw new IllegalArgumentException(
          place + ": a class may have 16 MiB, and all of them together 1 GiB");
    }
    ClassScan scan;
    try {
      scan = ClassScan.of(bytes);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(place + ": " + e.getMessage(), e);
    }
    if (classes.putIfAbsent(scan.name() + ".class", bytes) == null) {
      added.add(scan);
    }
  }

  private static boolean isClass(String name) {
    return name.endsWith(".class")
        && !name.endsWith("module-info.class")
        && !name.contains("META-INF/versions/")
        && !name.contains("/._");
  }

  private static boolean isArchive(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.endsWith(".jar") || lower.endsWith(".war") || lower.endsWith(".ear");
  }

  /** A class that {@link #add} returned, by its internal name. */
  public byte[] bytes(String name) {
    return Objects.requireNonNull(classes.get(name + ".class"));
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    byte[] bytes = classes.get(name);
    return bytes == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(bytes);
  }
}
