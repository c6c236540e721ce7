package dev.fusebox.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that {@code --out} names. */
final class OutFolder {
  private OutFolder() {}

  /** Makes it if need be, and refuses one that could not take the reports. */
  static void prepare(Path folder) {
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "--out: " + folder + " is not a folder, and cannot be made one", e);
    }
    if (!Files.isWritable(folder)) {
      throw new IllegalArgumentException("--out: this user may not write in " + folder);
    }
  }
}
