package dev.fusebox.cli.live;

import dev.fusebox.control.Instance;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.text.Names;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(name = "shed", description = "Refuse a share of the calls at or below a priority.")
public final class ShedCommand extends ChangeCommand {
  enum Level {
    LOW,
    NORMAL,
    CRITICAL,
    OFF
  }

  @Parameters(paramLabel = "LEVEL", description = "low, normal or critical; off ends it.")
  private Level level = Level.OFF;

  @Option(
      names = "--percent",
      paramLabel = "N",
      converter = Percent.class,
      description = "The share to refuse (100).")
  private int percent = 100;

  @Option(names = "--lasting", description = "Drop the end that the shedding in force has.")
  private boolean lasting;

  @Mixin private LeaseOptions lease = new LeaseOptions();
  @Mixin private TesterOption tester = new TesterOption();

  /** Takes 50 or 50%, as a fault's does. */
  static final class Percent implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      String digits = text.replace("%", "").strip();
      if (!digits.matches("\\d{1,3}")) {
        throw new TypeConversionException(
            Names.quote(text) + " is not a whole number from 0 to 100");
      }
      return Integer.valueOf(digits);
    }
  }

  @Override
  Done change(Instance instance) {
    TesterHeader header = tester.header();
    ShedChange change =
        level == Level.OFF
            ? new ShedChange(Switches.Level.LOW, 0, null, lease.note, null, header)
            : new ShedChange(
                Switches.Level.valueOf(level.name()),
                percent,
                lease.duration,
                lease.note,
                lasting,
                header);
    instance.shed(change);
    Switches all = instance.switches();
    Switches.Shedding now = (header == null ? all : all.heldTo(header)).shedding();
    String until =
        lease.duration == null && now != null && now.remainingMillis() != null
            ? " for the " + LeaseOptions.left(now.remainingMillis()) + " that were left."
            : lease.until("shed off" + tester.flag());
    return new Done(
        change.percent() == 0
            ? (header == null
                ? "Nothing is being shed."
                : "The shedding" + tester.forWhom() + " has ended.")
            : "Shedding " + percent + "% at " + level + " and below" + tester.forWhom() + until,
        change);
  }
}
