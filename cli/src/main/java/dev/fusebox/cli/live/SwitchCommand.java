package dev.fusebox.cli.live;

import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Instance;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "switch", description = "Turn a @Switchable feature off or on.")
public final class SwitchCommand extends ChangeCommand {
  enum Position {
    ON,
    OFF
  }

  @Parameters(index = "0", paramLabel = "FEATURE", description = "The name in its @Switchable.")
  private String feature = "";

  @Parameters(
      index = "1",
      paramLabel = "on|off",
      description = "Off refuses its calls, or gives them to their fallback.")
  private Position position = Position.ON;

  @Mixin private LeaseOptions lease = new LeaseOptions();
  @Mixin private TesterOption tester = new TesterOption();

  @Override
  Done change(Instance instance) {
    boolean on = position == Position.ON;
    FeatureChange change =
        new FeatureChange(feature, on, lease.duration, lease.note, tester.header());
    instance.switchFeature(change);
    String off =
        " is off" + tester.forWhom() + lease.until("switch " + feature + " on" + tester.flag());
    String back = change.whenHeader() == null ? " is on." : " is as it is for everybody.";
    return new Done(feature + (on ? back : off), change);
  }
}
