package dev.fusebox.cli.shared;

import dev.fusebox.cli.options.Options;
import dev.fusebox.control.remote.InstanceFile;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The folder in which local agents announce themselves. */
public final class HomeChoice {
  @Option(
      names = "--home",
      paramLabel = "DIR",
      order = 92,
      description = "Where local agents announce themselves%n(FUSEBOX_HOME, or ~/.fusebox).")
  private @Nullable Path home;

  public Path path() {
    return home != null ? home.toAbsolutePath() : Options.defaultHome();
  }

  /** Whether it was chosen, by the flag or the environment. */
  public boolean isChosen() {
    return home != null || !path().equals(Options.usualHome());
  }

  /** The running agents. {@code JAVA_TOOL_OPTIONS} may have put one in this JVM, which is none. */
  public List<InstanceFile> agents() {
    long own = ProcessHandle.current().pid();
    return InstanceFile.list(path()).stream().filter(file -> file.pid() != own).toList();
  }
}
