package dev.fusebox.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** What {@code mvn package} has left in the checkout. */
public final class Build {
  private Build() {}

  /** The root of the checkout. */
  public static Path root() {
    for (Path dir = Path.of("").toAbsolutePath(); dir != null; dir = dir.getParent()) {
      if (Files.isDirectory(dir.resolve("annotations")) && Files.exists(dir.resolve("pom.xml"))) {
        return dir;
      }
    }
    throw new IllegalStateException("The working directory is outside the checkout");
  }

  public static Path agentJar() {
    return file("agent/target/fusebox.jar");
  }

  public static Path annotationsJar() {
    return file("annotations/target/fusebox-annotations.jar");
  }

  public static Path shopJar() {
    return file("samples/shop/target/shop.jar");
  }

  /** A built file, by its path from the root. */
  public static Path file(String path) {
    Path file = root().resolve(path);
    if (!Files.exists(file)) {
      throw new IllegalStateException(file + " is missing: run mvn -DskipTests package");
    }
    return file;
  }
}
