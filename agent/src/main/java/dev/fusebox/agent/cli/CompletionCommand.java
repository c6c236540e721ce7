package dev.fusebox.agent.cli;

import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print completion for bash and zsh: source <(fusebox completion)")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class CompletionCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    System.out.println(AutoComplete.bash("fusebox", spec.root().commandLine()));
    return Main.DONE;
  }
}
