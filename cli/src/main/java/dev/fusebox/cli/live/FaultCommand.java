package dev.fusebox.cli.live;

import static java.util.Objects.requireNonNullElse;

import dev.fusebox.cli.shared.Printer;
import dev.fusebox.control.Fault;
import dev.fusebox.control.Instance;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "fault",
    description = "Inject faults, list them and end them.",
    subcommands = {
      FaultAddCommand.class,
      FaultCommand.ListAll.class,
      FaultCommand.Renew.class,
      FaultCommand.Remove.class,
      FaultCommand.Clear.class
    })
public final class FaultCommand {
  static void printTable(List<Fault> faults, Printer printer) {
    printer.table(
        List.of("FAULT", "TARGET", "EFFECT", "HITS", "MATCHES", "LEFT", "NOTE"),
        faults.stream().map(FaultCommand::cells).toList());
  }

  private static List<String> cells(Fault fault) {
    return List.of(
        fault.id(),
        fault.spec().target(),
        fault.spec().effect(),
        Long.toString(fault.hits()),
        fault.matched().isEmpty() ? "nothing" : Integer.toString(fault.matched().size()),
        LeaseOptions.left(fault.remainingMillis()),
        requireNonNullElse(fault.spec().note(), ""));
  }

  @Command(name = "list", description = "List the faults in force, with their hits.")
  static final class ListAll extends ReadCommand {
    @Override
    void show(Instance instance) {
      List<Fault> faults = instance.faults();
      printer.print(
          faults,
          faults.isEmpty()
              ? () -> printer.line("No fault is in force.")
              : () -> printTable(faults, printer));
    }
  }

  @Command(name = "renew", description = "Start a fault's lease again from now.")
  static final class Renew extends ChangeCommand {
    @Parameters(paramLabel = "ID", description = "See 'fusebox fault list'.")
    private String id = "";

    @Option(names = "--for", paramLabel = "DURATION", description = "Its own lease if left out.")
    private @Nullable Duration lease;

    @Override
    Done change(Instance instance) {
      Fault fault = instance.renewFault(id, lease);
      return new Done(
          "Fault " + id + " ends in " + LeaseOptions.left(fault.remainingMillis()) + ".", fault);
    }
  }

  @Command(name = "remove", description = "End one fault.")
  static final class Remove extends ChangeCommand {
    @Parameters(paramLabel = "ID", description = "See 'fusebox fault list'.")
    private String id = "";

    @Override
    Done change(Instance instance) {
      instance.removeFault(id);
      return new Done("Fault " + id + " has ended.", Map.of("id", id));
    }
  }

  @Command(name = "clear", description = "Stop all: end every fault, and any running drill.")
  static final class Clear extends ChangeCommand {
    @Override
    Done change(Instance instance) {
      instance.stopAll();
      return new Done("Every fault has ended.", Map.of());
    }
  }
}
