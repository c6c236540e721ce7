package dev.fusebox.dashboard;

import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.dashboard.view.HistogramLog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A route for each method of {@link Instance}. {@code RemoteInstance} is their client. */
final class InstanceApi {
  private InstanceApi() {}

  static void addTo(Routes routes) {
    addFigures(routes);
    addFaults(routes);
    addSettings(routes);
  }

  private static void addFigures(Routes routes) {
    routes.json("GET /api/status?instances", call -> call.instance().status());
    routes.json(
        "GET /api/targets?target&tester&instances", call -> call.figures().targets(call.pattern()));
    routes.json(
        "GET /api/histograms?target&tester&instances",
        call -> call.figures().histograms(call.pattern()));
    routes.json(
        "GET /api/history?target&after&instances",
        call -> call.instance().history(call.required("target"), call.after()));
    routes.add(
        "GET /api/hlog?target&instances",
        call ->
            call.answerText(
                "text/plain", HistogramLog.of(call.instance(), call.required("target"))));
    routes.json(
        "GET /api/events?after&tester&instances", call -> call.figures().events(call.after()));
    routes.json(
        "GET /api/methods?pattern&instances",
        call -> call.instance().methods(call.required("pattern")));
  }

  private static void addFaults(Routes routes) {
    routes.json("GET /api/faults?instances", call -> call.instance().faults());
    routes.json("GET /api/faults/ended?instances", call -> call.instance().endedFaults());
    routes.add(
        "POST /api/faults?instances",
        call -> call.answer(201, call.instance().addFault(call.body(FaultSpec.class))));
    routes.json(
        "POST /api/faults/{id}/renew?for&instances",
        call -> {
          Optional<Duration> lease = call.optional("for").map(Durations::parse);
          lease.ifPresent(FaultSpec::checkLease);
          return call.instance().renewFault(call.id(), lease.orElse(null));
        });
    routes.change(
        "DELETE /api/faults/{id}?instances", call -> call.instance().removeFault(call.id()));
    routes.change("DELETE /api/faults?instances", call -> call.instance().stopAll());
    routes.json("GET /api/testers?instances", call -> call.instance().testers());
    routes.change(
        "POST /api/testers?instances",
        call -> call.instance().keepTester(call.body(TesterLease.class)));
    routes.change(
        "POST /api/traces?instances",
        call -> call.instance().startTrace(call.body(TraceOrder.class)));
    routes.json(
        "GET /api/traces?tester&instances",
        call -> call.instance().trace(TesterHeader.parse(call.required("tester"))));
  }

  private static void addSettings(Routes routes) {
    routes.json(
        "GET /api/settings?target&instances", call -> call.instance().settings(call.pattern()));
    routes.json("GET /api/settings/live?instances", call -> call.instance().liveSettings());
    routes.add(
        "GET /api/settings/export?instances",
        call -> call.answerText("application/yaml", call.instance().exportSettings()));
    routes.change(
        "POST /api/settings?instances",
        call -> call.instance().set(call.body(SettingsChange.class)));
    routes.change(
        "DELETE /api/settings?target&key&layer&instances",
        call -> {
          List<String> keys = call.texts("key");
          Setting.Layer layer =
              call.optional("layer")
                  .map(typed -> Names.constant(typed, Setting.Layer.class))
                  .orElse(Setting.Layer.usualFor(keys));
          call.instance().unset(call.required("target"), keys, layer);
        });
    routes.json("GET /api/guards?instances", call -> call.instance().guards());
    routes.json("GET /api/switches?instances", call -> call.instance().switches());
    routes.change(
        "POST /api/switches?instances",
        call -> call.instance().switchFeature(call.body(FeatureChange.class)));
    routes.change(
        "POST /api/shedding?instances", call -> call.instance().shed(call.body(ShedChange.class)));
    routes.change(
        "POST /api/breakers?instances",
        call -> call.instance().changeBreaker(call.body(BreakerChange.class)));
    routes.change("POST /api/guards/reset?instances", call -> call.instance().resetGuards());
  }
}
