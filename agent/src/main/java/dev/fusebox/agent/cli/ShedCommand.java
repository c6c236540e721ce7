package dev.fusebox.agent.cli;

import dev.fusebox.control.Instance;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "shed", description = "Refuse a share of the calls at or below a priority.")
final class ShedCommand extends ChangeCommand {
  enum Level {
    LOW,
    NORMAL,
    CRITICAL,
    OFF
  }

  @Parameters(paramLabel = "LEVEL", description = "low, normal or critical; off ends it.")
  private Level level = Level.OFF;

  @Option(names = "--percent", paramLabel = "N", description = "The share to refuse (100).")
  private int percent = 100;

  @Mixin private Lease lease = new Lease();

  @Override
  Done change(Instance instance) {
    ShedChange change =
        level == Level.OFF
            ? new ShedChange(Switches.Level.LOW, 0, null, lease.note)
            : new ShedChange(
                Switches.Level.valueOf(level.name()), percent, lease.duration, lease.note);
    instance.shed(change);
    return new Done(
        change.percent() == 0
            ? "Nothing is being shed."
            : "Shedding " + percent + "% at " + level + " and below" + lease.until("shed off"),
        change);
  }
}
