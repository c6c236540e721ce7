package dev.fusebox.agent.start;

import dev.fusebox.agent.weave.BuildCheck;
import dev.fusebox.cli.ClassChecker;
import dev.fusebox.cli.Main;
import dev.fusebox.core.settings.ConfigFile;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** {@code java -jar fusebox.jar}: runs a command, and lends it the agent's check of classes. */
public final class CommandLine implements ToIntFunction<String[]>, ClassChecker {
  private final File jar;

  public CommandLine(File jar) {
    this.jar = jar;
  }

  @Override
  public int applyAsInt(String[] args) {
    return new Main(jar, this).applyAsInt(args);
  }

  @Override
  public Result check(List<Path> inputs, List<Path> classPath, @Nullable Path config) {
    BuildCheck found =
        BuildCheck.of(inputs, classPath, config == null ? List.of() : ConfigFile.read(config));
    return new Result(found.classes(), found.methods(), found.problems(), found.unchecked());
  }
}
