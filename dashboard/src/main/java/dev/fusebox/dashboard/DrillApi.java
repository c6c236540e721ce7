package dev.fusebox.dashboard;

import dev.fusebox.control.Instance;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.lab.drill.DrillOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts ready-made drills, and gives their progress and results. */
final class DrillApi {
  private final Jobs jobs;

  DrillApi(Jobs jobs) {
    this.jobs = jobs;
  }

  /**
   * The body that starts a drill. {@code options} are the command's other flags, by name, and
   * {@code tester} says whose drill it is.
   */
  record Request(
      String kind,
      @Nullable String target,
      @Nullable String url,
      @Nullable String method,
      @Nullable Map<String, String> headers,
      @Nullable String body,
      @Nullable String rate,
      @Nullable Map<String, String> options,
      @Nullable Map<String, String> settings,
      @Nullable TesterHeader tester) {
    DrillOrder order() {
      Map<String, String> all = new HashMap<>(Objects.requireNonNullElse(options, Map.of()));
      if (all.containsValue(null)
          || (headers != null && headers.containsValue(null))
          || (settings != null && settings.containsValue(null))) {
        throw new IllegalArgumentException("a header, option or setting has no value");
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
          settings);
    }
  }

  void addTo(Routes routes) {
    routes.json("GET /api/drills", call -> views());
    routes.add(
        "POST /api/drills?instances",
        call -> call.answer(202, start(call.body(Request.class), call.instance())));
    routes.json("GET /api/drills/{id}", call -> find(call.id()).view());
    routes.change("DELETE /api/drills/{id}", call -> find(call.id()).cancel());
    routes.add(
        "GET /api/drills/{id}/report",
        call -> call.answerText("text/html", find(call.id()).report()));
  }

  List<DrillView> views() {
    return jobs.all(StartedDrill.class).map(StartedDrill::view).toList();
  }

  private DrillView start(Request request, Instance instance) {
    return jobs.start(new StartedDrill(request.order(), request.tester(), instance)).view();
  }

  private StartedDrill find(String id) {
    return jobs.find(StartedDrill.class, "drill", id);
  }
}
