package dev.fusebox.cli.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fusebox.cli.shared.AgentChoice;
import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.cli.shared.Printer;
import dev.fusebox.control.Delivery;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Json;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.remote.RemoteInstance;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that changes one agent or several. With several, it reports on each. */
public abstract class ChangeCommand implements Callable<Integer> {
  /**
   * A change that was made.
   *
   * @param sentence for people
   * @param value for programs; it must map to a JSON object
   */
  record Done(String sentence, Object value) {}

  @Mixin AgentChoice agents = new AgentChoice();
  @Mixin Printer printer = new Printer();

  abstract Done change(Instance instance);

  @Override
  public Integer call() {
    List<RemoteInstance> chosen = agents.chosen();
    if (chosen.size() == 1) {
      Done done = change(chosen.get(0));
      printer.print(done.value(), () -> printer.line(done.sentence()));
      return ExitStatus.DONE;
    }
    try (Fleet fleet = Fleet.of(chosen)) {
      report(change(fleet), chosen.stream().map(agent -> new Delivery(agent.id(), null)).toList());
      return ExitStatus.DONE;
    } catch (PartialChangeException e) {
      String message = String.valueOf(e.getMessage());
      report(new Done(message, Map.of("error", message)), e.deliveries());
      return ExitStatus.COULD_NOT_RUN;
    }
  }

  private void report(Done done, List<Delivery> deliveries) {
    ObjectNode json = Json.mapper().valueToTree(done.value());
    printer.print(
        json.putPOJO("deliveries", deliveries),
        () -> {
          printer.line(done.sentence());
          for (Delivery each : deliveries) {
            printer.line(
                "  "
                    + each.instance()
                    + ": "
                    + (each.taken() ? "done" : "MISSED: " + each.error()));
          }
        });
  }
}
