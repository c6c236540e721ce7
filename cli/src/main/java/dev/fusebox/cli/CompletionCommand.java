package dev.fusebox.cli;

import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.lab.drill.DrillOrder;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print completion for bash and zsh: source <(fusebox completion)")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class CompletionCommand implements Callable<Integer> {
  /** An enum's constants in the script, which people type in lower case. */
  private static final Pattern CHOICES = Pattern.compile("_args=\\([A-Z\" ]+\\)");

  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    CommandLine root = spec.root().commandLine();
    // picocli completes a parameter with words or with files, so the words stand in as commands.
    CommandLine drill = Objects.requireNonNull(root.getSubcommands().get("drill"));
    DrillOrder.drills()
        .forEach(kind -> drill.addSubcommand(kind, new CommandLine(DrillCommand.class)));
    String script = AutoComplete.bash("fusebox", root);
    System.out.println(
        CHOICES.matcher(script).replaceAll(choices -> choices.group().toLowerCase(Locale.ROOT)));
    return ExitStatus.DONE;
  }
}
