package dev.fusebox.cli.live;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.Instance;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "breaker", description = "Hold a circuit breaker open or closed, or reset it.")
public final class BreakerCommand extends ChangeCommand {
  @Parameters(index = "0", paramLabel = "TARGET", description = "A pattern.")
  private String target = "";

  @Parameters(
      index = "1",
      paramLabel = "open|close|reset",
      description = "Reset closes it, and lets it judge calls again.")
  private BreakerChange.Action action = BreakerChange.Action.RESET;

  @Option(names = "--note", paramLabel = "TEXT", description = "Why, for the log and the page.")
  private @Nullable String note;

  @Override
  Done change(Instance instance) {
    BreakerChange change = new BreakerChange(target, action, note);
    instance.changeBreaker(change);
    String state =
        switch (action) {
          case OPEN -> "is held open until it is reset.";
          case CLOSE -> "is held closed until it is reset.";
          case RESET -> "is closed, and judges calls again.";
        };
    return new Done("The breaker of " + target + " " + state, change);
  }
}
