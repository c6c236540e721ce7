package dev.fusebox.dashboard;

import dev.fusebox.control.Instance;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.dashboard.prometheus.Metrics;
import dev.fusebox.dashboard.view.Detail;
import dev.fusebox.dashboard.why.InstanceSnapshot;
import dev.fusebox.dashboard.why.Why;

/** The routes that present an instance's figures: to the page, and to Prometheus. */
final class PageApi {
  private PageApi() {}

  private record Session(boolean canWrite, boolean fleet) {}

  static void addTo(Routes routes, Instance instance, AccessCheck gate, LiveStream stream) {
    routes.json(
        "GET /api/session",
        call -> new Session(gate.canWrite(call.context()), instance instanceof Fleet));
    routes.add("GET /api/stream", call -> stream.open(call.context()));
    routes.json(
        "GET /api/detail?target&after&reaches&instances",
        call ->
            Detail.of(
                call.instance(), call.required("target"), call.after(), call.texts("reaches")));
    routes.json(
        "GET /api/insights?instances",
        call -> Why.explain(InstanceSnapshot.of(call.instance(), "*"), call.instance()));
    routes.add(
        "GET /api/openapi.yaml",
        call -> PageFiles.send(call.context(), "/openapi.yaml", "application/yaml"));
    routes.add(
        "GET /metrics?instances",
        call ->
            Metrics.scrape(
                call.instance(), call.context().contentType(Metrics.CONTENT_TYPE).outputStream()));
  }
}
