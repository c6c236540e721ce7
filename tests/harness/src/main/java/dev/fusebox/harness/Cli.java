package dev.fusebox.harness;

import java.nio.file.Path;

/** Runs {@code java -jar fusebox.jar}. */
public final class Cli {
  /** What a command printed, and its exit status. */
  public record Result(int status, String out, String err) {}

  private Cli() {}

  /** Runs a command that looks for agents in this home folder. */
  public static Result run(Path home, String... args) {
    return finish(command(home, args));
  }

  /** Runs a command in a home folder with no agents. */
  public static Result run(String... args) {
    return run(Scratch.folder(), args);
  }

  /** A command to adjust, and then to start or to {@link #finish}. */
  public static Jvm command(Path home, String... args) {
    return Jvm.ofJar(Build.agentJar())
        .withoutAgent()
        .env("FUSEBOX_HOME", home.toString())
        .args(args);
  }

  /** Runs any JVM to its end. */
  public static Result finish(Jvm jvm) {
    try (App app = jvm.start()) {
      return new Result(app.awaitExit(), app.out(), app.err());
    }
  }
}
