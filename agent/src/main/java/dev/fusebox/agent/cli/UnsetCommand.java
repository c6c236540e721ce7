package dev.fusebox.agent.cli;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Setting;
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
    int before = instance.liveSettings().size();
    instance.unset(target, keys);
    List<Setting> left = instance.liveSettings();
    String sentence =
        left.size() < before
            ? "The live changes to " + target + " are undone."
            : "There was no such live change to undo."
                + left.stream()
                    .map(Setting::target)
                    .distinct()
                    .limit(10)
                    .reduce((a, b) -> a + ", " + b)
                    .map(others -> " There are some on: " + others)
                    .orElse("");
    return new Done(sentence, Map.of("target", target, "keys", keys));
  }
}
