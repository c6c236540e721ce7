package dev.fusebox.cli;

import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.control.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** picocli's own help command goes only one level down. */
@Command(name = "help", description = "Show a command's help.")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class HelpCommand implements Callable<Integer> {
  @Parameters(paramLabel = "COMMAND", description = "Such as status, or fault add.")
  private List<String> words = new ArrayList<>();

  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    CommandLine command = spec.root().commandLine();
    for (String word : words) {
      CommandLine inner = command.getSubcommands().get(word);
      if (inner != null) {
        command = inner;
      } else if (!command.getSubcommands().isEmpty()) {
        throw new IllegalArgumentException(
            "there is no command "
                + Names.quote(word)
                + "; "
                + Names.hint(word, command.getSubcommands().keySet()));
      }
    }
    command.usage(command.getOut());
    return ExitStatus.DONE;
  }
}
