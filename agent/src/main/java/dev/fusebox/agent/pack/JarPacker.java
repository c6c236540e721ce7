package dev.fusebox.agent.pack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.fusebox.agent.boot.Entry;
import dev.fusebox.agent.boot.PrivateLoader;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Packs its own class path, which is the agent's classes and then their libraries, into one jar.
 * The same inputs give the same bytes. Maven's Shade plugin cannot hide a class without renaming
 * it, or leave some entries uncompressed.
 */
public final class JarPacker {
  private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  /**
   * What loads with the agent, its dashboard and each command is stored: inflating it costs time
   * and memory.
   */
  private static final Pattern STORED =
      Pattern.compile(
          "(private/)?(dev/|org/objectweb/|com/fasterxml/|io/javalin/|kotlin/|picocli/"
              + "|org/eclipse/jetty/).*\\.class(data)?");

  private JarPacker() {}

  /** Takes the jar to write, the version, and any files to put in its {@code META-INF}. */
  public static void main(String[] args) throws IOException {
    Path jar = Path.of(args[0]);
    String version = args[1];
    List<String> classPath =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getProperty("java.class.path"))
            .toList();

    JarContents contents = new JarContents();
    contents.addAgent(Path.of(classPath.get(0)));
    for (String library : classPath.subList(1, classPath.size())) {
      contents.addLibrary(Path.of(library));
    }
    Map<String, byte[]> entries = contents.entries();
    entries.put(PrivateLoader.entryName("dev/fusebox/agent/version.txt"), version.getBytes(UTF_8));
    for (int i = 2; i < args.length; i++) {
      Path file = Path.of(args[i]);
      entries.put("META-INF/" + file.getFileName(), Files.readAllBytes(file));
    }

    // A JVM that runs the previous jar goes on reading it, so that file is never overwritten.
    Path unfinished = jar.resolveSibling(jar.getFileName() + ".part");
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(unfinished)))) {
      out.setLevel(Deflater.BEST_SPEED);
      write(out, JarFile.MANIFEST_NAME, manifest(version));
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        write(out, entry.getKey(), entry.getValue());
      }
    }
    Files.move(unfinished, jar, ATOMIC_MOVE);
  }

  private static byte[] manifest(String version) throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.putValue("Manifest-Version", "1.0");
    attributes.putValue("Implementation-Title", "Fusebox");
    attributes.putValue("Implementation-Version", version);
    attributes.putValue("Main-Class", Entry.class.getName());
    attributes.putValue("Premain-Class", Entry.class.getName());
    attributes.putValue("Agent-Class", Entry.class.getName());
    attributes.putValue("Can-Retransform-Classes", "true");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    manifest.write(bytes);
    return bytes.toByteArray();
  }

  private static void write(ZipOutputStream out, String name, byte[] bytes) throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setTimeLocal(ENTRY_TIME);
    if (STORED.matcher(name).matches()) {
      CRC32 crc = new CRC32();
      crc.update(bytes);
      entry.setMethod(ZipEntry.STORED);
      entry.setSize(bytes.length);
      entry.setCrc(crc.getValue());
    }
    out.putNextEntry(entry);
    out.write(bytes);
  }
}
