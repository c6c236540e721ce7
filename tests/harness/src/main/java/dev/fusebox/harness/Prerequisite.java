package dev.fusebox.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Something that a test needs installed. Without it the test is skipped, or fails in CI. */
final class Prerequisite {
  private Prerequisite() {}

  /** The path of a server's program: from the first of these folders that has it, or the PATH. */
  static String program(String name, List<Path> folders) {
    Stream<Path> path =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator)).map(Path::of);
    return Stream.concat(folders.stream(), path)
        .map(folder -> folder.resolve(name))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElseThrow(() -> missing(name + " is not on the PATH; scripts/test installs it"));
  }

  /** What to throw to skip the test. In CI, this fails it instead. */
  static TestAbortedException missing(String lack) {
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      throw new AssertionError("CI skips no test, but " + lack);
    }
    // Maven counts skipped tests, but does not print why they were skipped.
    System.err.println("A test is skipped: " + lack);
    return new TestAbortedException(lack);
  }
}
