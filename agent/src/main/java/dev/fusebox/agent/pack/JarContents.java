package dev.fusebox.agent.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.agent.boot.Entry;
import dev.fusebox.agent.boot.PrivateLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** Decides where each file of the agent and its libraries goes in the jar. */
final class JarContents {
  private static final String BOOT = folderOf(Entry.class);
  private static final String PACK = folderOf(JarContents.class);
  private static final Runtime.Version OLDEST_JAVA = Runtime.Version.parse("17");
  private static final Pattern NOTICE =
      Pattern.compile("(?i)(META-INF/(licenses/)?)?[^/]*(LICEN[SC]E|NOTICE)[^/]*(?<!\\.class)");
  private static final Pattern UNUSED =
      Pattern.compile(
          "(.*/)?(module|package)-info\\.class|.*\\.kotlin_(module|metadata)"
              + "|META-INF/(MANIFEST\\.MF|INDEX\\.LIST|[^/]*\\.(SF|RSA|DSA|EC))"
              + "|META-INF/(maven|native-image|proguard|versions)/.*"
              + "|jakarta/servlet/resources/.*");

  /** Not our own classes, whose line numbers matter, nor those that are only under the EPL. */
  private static final Pattern REWRITTEN = Pattern.compile("(?!dev/fusebox/|jakarta/).*\\.class");

  private final SortedMap<String, byte[]> entries = new TreeMap<>();

  /** The files by their names in the jar. */
  SortedMap<String, byte[]> entries() {
    return entries;
  }

  /** Adds the agent module's own classes and resources. */
  void addAgent(Path classes) throws IOException {
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = classes.relativize(file).toString().replace('\\', '/');
        if (!name.startsWith(PACK) && !UNUSED.matcher(name).matches()) {
          addAgentFile(name, Files.readAllBytes(file));
        }
      }
    }
  }

  private void addAgentFile(String name, byte[] bytes) {
    if (name.equals(BOOT + "Entry.class")) {
      entries.put(name, ClassRewrites.forJava8(bytes));
    } else if (name.startsWith(BOOT)) {
      entries.put(name, bytes);
    } else if (name.startsWith("dev/fusebox/") && name.endsWith(".class")) {
      byte[] rewritten = ClassRewrites.renameBridge(RecordMethods.writeOut(bytes));
      addPrivate(ClassRewrites.renameBridge(name), rewritten);
    } else {
      addPrivate(name, bytes);
    }
  }

  /** Adds a library as Java 17 sees it. Its licence and notice files go in a folder of its name. */
  void addLibrary(Path library) throws IOException {
    String title = library.getFileName().toString().replace(".jar", "");
    String licences = "META-INF/licenses/" + title + "/";
    entries.merge("META-INF/libraries.txt", title.getBytes(UTF_8), JarContents::joinLines);
    try (JarFile jar = new JarFile(library.toFile(), false, ZipFile.OPEN_READ, OLDEST_JAVA)) {
      for (JarEntry entry : jar.versionedStream().toList()) {
        String name = entry.getName();
        if (entry.isDirectory() || UNUSED.matcher(name).matches()) {
          continue;
        }
        byte[] bytes = jar.getInputStream(entry).readAllBytes();
        if (NOTICE.matcher(name).matches()) {
          String file = name.substring(name.lastIndexOf('/') + 1);
          entries.put(licences + file.toUpperCase(Locale.ROOT), bytes);
        } else if (REWRITTEN.matcher(name).matches()) {
          addPrivate(name, LibraryClass.rewrite(bytes));
        } else {
          addAgentFile(name, bytes);
        }
      }
    }
  }

  private void addPrivate(String name, byte[] bytes) {
    String entry = PrivateLoader.entryName(name);
    if (name.startsWith("META-INF/services/")) {
      entries.merge(entry, bytes, JarContents::joinLines);
    } else {
      entries.putIfAbsent(entry, bytes);
    }
  }

  private static byte[] joinLines(byte[] first, byte[] second) {
    return (new String(first, UTF_8) + "\n" + new String(second, UTF_8)).getBytes(UTF_8);
  }

  private static String folderOf(Class<?> type) {
    return type.getPackageName().replace('.', '/') + "/";
  }
}
