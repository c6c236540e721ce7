package dev.fusebox.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A JDK on this machine. */
public record Jdk(Path home) {
  /** The one that runs the tests. */
  public static Jdk current() {
    return new Jdk(Path.of(System.getProperty("java.home")));
  }

  /** A release such as 25: from {@code JAVA25_HOME}, or else installed beside the current one. */
  public static Optional<Jdk> find(int release) {
    String named = System.getenv("JAVA" + release + "_HOME");
    if (named != null) {
      return Optional.of(new Jdk(Path.of(named)));
    }
    try (Stream<Path> siblings = Files.list(current().home.resolve("..").normalize())) {
      return Stream.concat(Stream.of(current()), siblings.sorted().map(Jdk::new))
          .filter(jdk -> jdk.is(release))
          .findFirst();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The current JDK, and 25 if it is installed: a source for parameterised tests. */
  public static List<Jdk> supported() {
    return Stream.concat(Stream.of(current()), find(25).stream()).distinct().toList();
  }

  /** The path of one of its tools, such as {@code java}. */
  public String tool(String name) {
    return home.resolve("bin").resolve(name).toString();
  }

  private boolean is(int release) {
    Path file = home.resolve("release");
    try {
      return Files.isReadable(file)
          && Files.readString(file).matches("(?s).*JAVA_VERSION=\"(1\\.)?" + release + "[.\"].*");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
