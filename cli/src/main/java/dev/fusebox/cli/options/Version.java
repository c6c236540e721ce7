package dev.fusebox.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The version that the build wrote into the jar. */
public final class Version {
  private Version() {}

  public static String read() {
    try (InputStream in = Version.class.getResourceAsStream("/dev/fusebox/agent/version.txt")) {
      return new String(requireNonNull(in, "not running from fusebox.jar").readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
