package dev.fusebox.dashboard;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Json;
import dev.fusebox.control.remote.AuditOrder;
import dev.fusebox.control.remote.AuditView;
import dev.fusebox.lab.audit.Audit;
import dev.fusebox.lab.audit.input.AcceptedFindings;
import dev.fusebox.lab.audit.input.AuditRequest;
import dev.fusebox.lab.audit.result.AuditFiles;
import dev.fusebox.lab.audit.result.AuditReport;
import dev.fusebox.lab.audit.result.AuditResult;
import dev.fusebox.lab.report.render.HtmlReport;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Starts audits, and gives what they have found so far. */
final class AuditApi {
  private final Jobs jobs;

  AuditApi(Jobs jobs) {
    this.jobs = jobs;
  }

  void addTo(Routes routes) {
    routes.json(
        "GET /api/audits", call -> jobs.all(StartedAudit.class).map(StartedAudit::view).toList());
    routes.add(
        "POST /api/audits?instances",
        call -> {
          StartedAudit audit = new StartedAudit(call.body(AuditOrder.class), call.instance());
          call.answer(202, jobs.start(audit).view());
        });
    routes.json("GET /api/audits/{id}", call -> find(call.id()).view());
    routes.change("DELETE /api/audits/{id}", call -> find(call.id()).cancel());
    routes.add(
        "GET /api/audits/{id}/report",
        call ->
            call.answerText(
                "text/html", HtmlReport.render(AuditReport.of(find(call.id()).finished()))));
    routes.add(
        "GET /api/audits/{id}/fixes",
        call -> call.answerText("application/yaml", AuditFiles.fixes(find(call.id()).finished())));
  }

  private StartedAudit find(String id) {
    return jobs.find(StartedAudit.class, "audit", id);
  }

  private static final class StartedAudit extends Job<AuditResult> {
    private final Audit audit;

    /** Refuses a bad order at once. */
    StartedAudit(AuditOrder order, Instance instance) {
      super("audit", instance);
      audit =
          new Audit(
              IntStream.range(0, order.requests().size()).mapToObj(i -> request(order, i)).toList(),
              Objects.requireNonNullElse(order.patience(), Audit.DEFAULT_PATIENCE),
              AcceptedFindings.NONE,
              this::hear);
    }

    private static AuditRequest request(AuditOrder order, int index) {
      AuditOrder.Request given = order.requests().get(index);
      Map<String, String> headers = Objects.requireNonNullElse(given.headers(), Map.of());
      try {
        return AuditRequest.of(given.url(), given.method(), headers, given.body());
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("request " + (index + 1) + ": " + e.getMessage(), e);
      }
    }

    @Override
    AuditResult run(Instance instance) throws InterruptedException {
      return audit.run(instance);
    }

    @Override
    void stop() {
      audit.cancel();
    }

    /** The lock keeps a job that ends meanwhile from showing as over with a partial result. */
    AuditView view() {
      AuditResult soFar = audit.soFar();
      synchronized (this) {
        return new AuditView(
            id,
            startedAt,
            isRunning(),
            isCancelled(),
            progress(),
            Json.mapper().valueToTree(Objects.requireNonNullElse(result(), soFar)),
            breakdown());
      }
    }
  }
}
