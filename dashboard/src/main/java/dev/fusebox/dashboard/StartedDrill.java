package dev.fusebox.dashboard;

import dev.fusebox.control.Instance;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.text.Names;
import dev.fusebox.lab.drill.DrillOrder;
import dev.fusebox.lab.drill.DrillRun;
import dev.fusebox.lab.drill.result.DrillReport;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.report.render.HtmlReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A drill that the API has started. */
final class StartedDrill extends Job<DrillResult> {
  private final String kind;
  private final @Nullable String target;
  private final @Nullable TesterHeader tester;
  private final DrillRun run;

  /** Refuses a bad order at once. */
  StartedDrill(DrillOrder order, @Nullable TesterHeader tester, Instance instance) {
    super("drill", instance);
    this.tester = tester;
    kind = Names.canonical(order.drill());
    target = order.target();
    run = new DrillRun(order.script(), this::hear);
  }

  @Override
  DrillResult run(Instance instance) {
    return run.run(instance);
  }

  @Override
  void stop() {
    run.cancel();
  }

  synchronized DrillView view() {
    DrillResult result = result();
    if (result == null) {
      String state = isRunning() ? "RUNNING" : DrillResult.Verdict.COULD_NOT_RUN.name();
      return new DrillView(
          id,
          kind,
          target,
          startedAt,
          state,
          progress(),
          List.of(),
          breakdown(),
          false,
          isCancelled(),
          tester);
    }
    return new DrillView(
        id,
        kind,
        target,
        startedAt,
        result.verdict().name(),
        progress(),
        DrillView.Finding.of(result),
        result.conclusion(),
        true,
        isCancelled(),
        tester);
  }

  String report() {
    return HtmlReport.render(DrillReport.of(finished(), null));
  }
}
