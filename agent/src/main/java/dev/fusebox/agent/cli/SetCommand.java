package dev.fusebox.agent.cli;

import dev.fusebox.control.Instance;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.text.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "set", description = "Change settings live, all or none.")
final class SetCommand extends ChangeCommand {
  @Parameters(index = "0", paramLabel = "TARGET", description = "A pattern.")
  private String target = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "KEY=VALUE",
      description = "Such as retry.enabled=false or timeout=500ms.")
  private List<String> assignments = new ArrayList<>();

  @Mixin private Lease lease = new Lease();

  @Override
  Done change(Instance instance) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String assignment : assignments) {
      String[] sides = assignment.split("=", 2);
      if (sides.length < 2) {
        throw new IllegalArgumentException(
            Names.quote(assignment) + " is not KEY=VALUE, as in retry.enabled=false");
      }
      if (values.put(sides[0], sides[1]) != null) {
        throw new IllegalArgumentException(Names.quote(sides[0]) + " is given twice");
      }
    }
    SettingsChange change = new SettingsChange(target, values, lease.duration, lease.note);
    instance.set(change);
    if (instance.settings(target).isEmpty()) {
      printer.warn(target + " matches nothing yet; see 'fusebox status' and 'fusebox methods'");
    }
    return new Done(
        target + " has " + String.join(", ", assignments) + lease.until("unset"), change);
  }
}
