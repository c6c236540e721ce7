package dev.fusebox.control.remote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The file {@code HOME/instances/PID.json}, by which commands find a local agent. Only its owner
 * can read it. It records when the process started, since a killed JVM leaves its file behind and
 * another process may get its pid and its port.
 */
public record InstanceFile(long pid, String url, String token) {
  private static final int VERSION = 1;
  private static final int MAX_BYTES = 16 * 1024;

  /** Linux derives a start time from the boot time, which it rounds to a second. */
  private static final long START_TOLERANCE_MILLIS = 1000;

  /** The agents that are running, by pid. A file of any other process is passed over. */
  public static List<InstanceFile> list(Path home) {
    Path folder = home.resolve("instances");
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    List<InstanceFile> running = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
      for (Path file : files) {
        readIfRunning(file).ifPresent(running::add);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + folder + ": " + e, e);
    }
    running.sort(Comparator.comparingLong(InstanceFile::pid));
    return running;
  }

  /** The agent in one process, if it is running. */
  public static Optional<InstanceFile> find(Path home, long pid) {
    return readIfRunning(path(home, pid));
  }

  /** Removes a process's file, if there is one. */
  public static void delete(Path home, long pid) throws IOException {
    Files.deleteIfExists(path(home, pid));
  }

  /** Writes the file in one step, so that no reader sees half of it. */
  public void write(Path home) throws IOException {
    Path folder = home.resolve("instances");
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectories(folder);
    }
    // A temporary file is owner-only from the moment that it exists.
    Path draft = Files.createTempFile(folder, null, null);
    try (JsonGenerator json = new JsonFactory().createGenerator(Files.newOutputStream(draft))) {
      json.writeStartObject();
      json.writeNumberField("pid", pid);
      json.writeStringField("url", url);
      json.writeStringField("token", token);
      json.writeNumberField("processStartedAt", startOf(pid).orElse(0L));
      json.writeNumberField("version", VERSION);
      json.writeEndObject();
    }
    Files.move(draft, path(home, pid), StandardCopyOption.ATOMIC_MOVE);
  }

  /** The page's address with the token, for a terminal and never for a log. */
  public String link() {
    return instance().link();
  }

  /** A client of this agent. */
  public RemoteInstance instance() {
    return new RemoteInstance(url, token);
  }

  @Override
  public String toString() {
    return "pid " + pid + " at " + url;
  }

  private static Path path(Path home, long pid) {
    return home.resolve("instances").resolve(pid + ".json");
  }

  private static Optional<InstanceFile> readIfRunning(Path file) {
    Map<String, String> fields = new HashMap<>();
    // Token by token, since a short command would spend much of its time starting Jackson's mapper.
    try (InputStream in = Files.newInputStream(file);
        JsonParser json = new JsonFactory().createParser(in.readNBytes(MAX_BYTES))) {
      json.nextToken();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        fields.put(name, json.getValueAsString(""));
        json.skipChildren();
      }
      long pid = Long.parseLong(fields.getOrDefault("pid", ""));
      long recorded = Long.parseLong(fields.getOrDefault("processStartedAt", ""));
      return startOf(pid)
          .filter(actual -> Math.abs(actual - recorded) <= START_TOLERANCE_MILLIS)
          .map(
              actual ->
                  new InstanceFile(
                      pid, fields.getOrDefault("url", ""), fields.getOrDefault("token", "")));
    } catch (IOException | NumberFormatException goneOrNotOurs) {
      return Optional.empty();
    }
  }

  private static Optional<Long> startOf(long pid) {
    return ProcessHandle.of(pid)
        .flatMap(process -> process.info().startInstant())
        .map(Instant::toEpochMilli);
  }
}
