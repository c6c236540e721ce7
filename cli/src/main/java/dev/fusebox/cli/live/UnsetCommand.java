package dev.fusebox.cli.live;

import static java.util.Objects.requireNonNullElse;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "unset", description = "Undo live changes of settings.")
public final class UnsetCommand extends ChangeCommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TARGET",
      description = "The pattern that 'set' was given.")
  private @Nullable String target;

  @Parameters(index = "1..*", paramLabel = "KEY", description = "Only these; all if left out.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--layer",
      paramLabel = "NAME",
      description = "top, timed, lasting or both (top with a KEY, else both).")
  private Setting.@Nullable Layer layer;

  @Option(names = "--all", description = "Undo the live changes of every target.")
  private boolean all;

  @Override
  Done change(Instance instance) {
    if (all == (target != null)) {
      throw new IllegalArgumentException("give either a TARGET or --all");
    }
    List<Setting> before = instance.liveSettings();
    for (String each : target == null ? targetsOf(before) : List.of(target)) {
      instance.unset(each, keys, requireNonNullElse(layer, Setting.Layer.usualFor(keys)));
    }
    List<Setting> left = instance.liveSettings();
    String sentence =
        left.size() < before.size()
            ? "The live changes to " + requireNonNullElse(target, "every target") + " are undone."
            : "There was no such live change to undo.";
    if (!left.isEmpty()) {
      sentence +=
          " Some remain on: " + String.join(", ", targetsOf(left).stream().limit(10).toList());
    }
    return new Done(sentence, Map.of("target", requireNonNullElse(target, "*"), "keys", keys));
  }

  private static List<String> targetsOf(List<Setting> changes) {
    return changes.stream().map(Setting::target).distinct().toList();
  }
}
