package dev.fusebox.cli;

import dev.fusebox.harness.Build;
import picocli.CommandLine;

/**
 * Lets tests outside this package parse a command without running it. The test resources have a
 * {@code version.txt} for it, since only the packed jar has the real one.
 */
public final class RealCommandLine {
  private RealCommandLine() {}

  public static CommandLine create() {
    return new Main(Build.agentJar().toFile(), (inputs, classPath, config) -> null).commandLine();
  }
}
