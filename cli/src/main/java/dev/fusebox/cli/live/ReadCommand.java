package dev.fusebox.cli.live;

import dev.fusebox.cli.shared.AgentChoice;
import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.cli.shared.Printer;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Status;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.remote.RemoteInstance;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that shows something of one agent, or of several as one. */
public abstract class ReadCommand implements Callable<Integer> {
  @Mixin AgentChoice agents = new AgentChoice();
  @Mixin Printer printer = new Printer();

  abstract void show(Instance instance);

  /** Shows what the agents that answer say; an agent that does not answer makes it exit 2. */
  @Override
  public Integer call() throws InterruptedException {
    List<RemoteInstance> chosen = agents.chosen();
    if (chosen.size() == 1) {
      show(chosen.get(0));
      return ExitStatus.DONE;
    }
    try (Fleet fleet = Fleet.of(chosen)) {
      show(fleet);
      List<Status.Member> silent =
          fleet.status().members().stream().filter(member -> member.error() != null).toList();
      silent.forEach(member -> printer.warn(member.id() + " is left out: " + member.error()));
      return silent.isEmpty() ? ExitStatus.DONE : ExitStatus.COULD_NOT_RUN;
    }
  }
}
