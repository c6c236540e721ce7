package dev.fusebox.dashboard;

import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.text.Names;
import dev.fusebox.lab.drill.DrillOrder;
import io.javalin.http.ConflictResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Starts ready-made drills and keeps the last few. One runs at a time, as two would spoil each
 * other.
 */
final class DrillApi implements AutoCloseable {
  private static final int KEPT = 5;

  /** Newest first. */
  private final List<StartedDrill> drills = new CopyOnWriteArrayList<>();

  /** The body that starts a drill. {@code options} are the command's other flags, by name. */
  record Request(
      String kind,
      @Nullable String target,
      @Nullable String url,
      @Nullable String method,
      @Nullable Map<String, String> headers,
      @Nullable String body,
      @Nullable String rate,
      @Nullable Map<String, String> options) {
    DrillOrder order() {
      Map<String, String> all = new HashMap<>(Objects.requireNonNullElse(options, Map.of()));
      if (all.containsValue(null) || (headers != null && headers.containsValue(null))) {
        throw new IllegalArgumentException("a header or option has no value");
      }
      if (rate != null) {
        all.put("rate", rate);
      }
      return new DrillOrder(
          Objects.requireNonNullElse(kind, ""),
          target,
          url == null ? null : List.of(url.strip().split("\\s+")),
          method,
          headers,
          body,
          all,
          null);
    }
  }

  void addTo(Routes routes) {
    routes.json("GET /api/drills", call -> views());
    routes.add(
        "POST /api/drills?instances",
        call -> call.answer(202, start(call.body(Request.class).order(), call.instance())));
    routes.json("GET /api/drills/{id}", call -> find(call.id()).view());
    routes.change("DELETE /api/drills/{id}", call -> find(call.id()).cancel());
    routes.add(
        "GET /api/drills/{id}/report",
        call -> call.answerText("text/html", find(call.id()).report()));
  }

  List<DrillView> views() {
    return drills.stream().map(StartedDrill::view).toList();
  }

  @Override
  public void close() {
    drills.forEach(StartedDrill::cancel);
  }

  private synchronized DrillView start(DrillOrder order, Instance instance) {
    StartedDrill drill = new StartedDrill(order, instance);
    if (drills.stream().anyMatch(StartedDrill::isRunning)) {
      throw new ConflictResponse("a drill is running; wait for it, or cancel it");
    }
    drill.start();
    drills.add(0, drill);
    if (drills.size() > KEPT) {
      drills.remove(KEPT);
    }
    return drill.view();
  }

  private StartedDrill find(String id) {
    return drills.stream()
        .filter(drill -> drill.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new NotFoundException("there is no drill " + Names.quote(id)));
  }
}
