package dev.fusebox.agent.cli;

import dev.fusebox.control.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "unset", description = "Undo live changes of settings.")
final class UnsetCommand extends ChangeCommand {
  @Parameters(index = "0", paramLabel = "TARGET", description = "The pattern that 'set' was given.")
  private String target = "";

  @Parameters(index = "1..*", paramLabel = "KEY", description = "Only these; all if left out.")
  private List<String> keys = new ArrayList<>();

  @Override
  Done change(Instance instance) {
    instance.unset(target, keys);
    return new Done(
        "The live changes to " + target + " are undone.", Map.of("target", target, "keys", keys));
  }
}
