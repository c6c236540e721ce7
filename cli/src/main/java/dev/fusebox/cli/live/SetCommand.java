package dev.fusebox.cli.live;

import dev.fusebox.cli.shared.Assignments;
import dev.fusebox.control.Instance;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.TargetKind;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "set", description = "Change settings live, all or none.")
public final class SetCommand extends ChangeCommand {
  @Parameters(index = "0", paramLabel = "TARGET", description = "A pattern.")
  private String target = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "KEY=VALUE",
      description = "Such as retry.enabled=false or timeout=500ms.")
  private List<String> assignments = new ArrayList<>();

  @Mixin private LeaseOptions lease = new LeaseOptions();

  @Override
  Done change(Instance instance) {
    SettingsChange change =
        new SettingsChange(target, Assignments.parse(assignments), lease.duration, lease.note);
    instance.set(change);
    // A method has settings before its class is loaded. A route's pattern always has some.
    boolean method = TargetKind.of(target) == TargetKind.METHOD;
    if (method ? instance.settings(target).isEmpty() : instance.targets(target).isEmpty()) {
      printer.warn(UnmatchedPattern.warning(target, instance));
    }
    return new Done(
        target + " has " + String.join(", ", assignments) + lease.until("unset"), change);
  }
}
