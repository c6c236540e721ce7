package dev.fusebox.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A JDK that tests run on. */
public record Jdk(Path home) {
  /** The one that runs the tests. */
  public static Jdk current() {
    return new Jdk(Path.of(System.getProperty("java.home")));
  }

  /**
   * A release such as 25: from {@code JAVA25_HOME}, or else installed beside the current one. If it
   * is missing, a test that starts it is skipped, or fails in CI.
   */
  public static Jdk release(int release) {
    String named = System.getenv("JAVA" + release + "_HOME");
    if (named != null) {
      return new Jdk(Path.of(named));
    }
    try (Stream<Path> siblings = Files.list(current().home.resolve("..").normalize())) {
      return Stream.concat(Stream.of(current()), siblings.sorted().map(Jdk::new))
          .filter(jdk -> jdk.is(release))
          .findFirst()
          .orElse(new Jdk(current().home.resolveSibling("jdk-" + release)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The current JDK and 25: a source for parameterised tests. */
  public static List<Jdk> supported() {
    return Stream.of(current(), release(25)).distinct().toList();
  }

  /** The path of one of its tools, such as {@code java}. */
  public String tool(String name) {
    if (!Files.isDirectory(home)) {
      throw Prerequisite.missing(
          "there is no JDK at "
              + home
              + "; install it, or name it in a variable such as JAVA25_HOME");
    }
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
