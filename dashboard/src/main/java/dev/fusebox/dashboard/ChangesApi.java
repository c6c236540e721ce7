package dev.fusebox.dashboard;

import dev.fusebox.control.Instance;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.text.Durations;
import java.time.Duration;
import java.util.function.BiConsumer;

/** The routes for all that is not as deployed, whatever its kind. */
final class ChangesApi {
  private ChangesApi() {}

  static void addTo(Routes routes) {
    routes.json("GET /api/changes?instances", call -> call.instance().liveChanges());
    routes.change("DELETE /api/changes?id&instances", call -> onHolders(call, LiveChange::undoOn));
    routes.change(
        "POST /api/changes/extend?id&by&instances",
        call -> {
          Duration more = Durations.parse(call.required("by"));
          onHolders(call, (change, holders) -> change.extendOn(holders, more));
        });
    routes.change(
        "POST /api/changes/align?instances",
        call -> {
          if (!(call.instance() instanceof Fleet fleet)) {
            throw new IllegalArgumentException("this is one agent, not a fleet");
          }
          fleet.align();
        });
  }

  /** Leaves out a fleet's other members, which may have another value in the same place. */
  private static void onHolders(ApiRequest call, BiConsumer<LiveChange, Instance> action) {
    String id = call.required("id");
    Instance instance = call.instance();
    LiveChange change =
        instance.liveChanges().stream()
            .filter(each -> each.id().equals(id))
            .findFirst()
            .orElseThrow(() -> new NotFoundException("that change is no longer in force"));
    boolean some =
        instance instanceof Fleet fleet && fleet.members().size() > change.instances().size();
    action.accept(change, some ? ((Fleet) instance).only(change.instances()) : instance);
  }
}
