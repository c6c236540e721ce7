package dev.fusebox.lab.drill;

import dev.fusebox.control.Instance;
import dev.fusebox.lab.drill.engine.DrillRunner;
import dev.fusebox.lab.drill.engine.Script;
import dev.fusebox.lab.drill.engine.Time;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadGenerator;
import java.util.function.Consumer;

/**
 * One run of a drill, with a load generator of its own on daemon threads.
 *
 * <pre>{@code
 * DrillResult result = new DrillRun(order.script(), System.out::println).run(instance);
 * String page = HtmlReport.render(DrillReport.of(result, null));
 * }</pre>
 */
public final class DrillRun {
  private final DrillRunner runner;

  /**
   * Prepares a run.
   *
   * @param script from {@code DrillOrder.script} or {@code DrillFile.read}
   * @param progress hears lines of plain text on the running thread: about one a second
   */
  public DrillRun(Script script, Consumer<String> progress) {
    this.runner = new DrillRunner(script, progress);
  }

  /**
   * Blocks until the drill has ended, its faults and settings are lifted and its threads are
   * stopped. Stop-all, {@link #cancel}, an interrupt or a lost agent give a result that says so.
   */
  public DrillResult run(Instance instance) {
    try (Load load = new LoadGenerator()) {
      return runner.play(instance, load, Time.SYSTEM);
    }
  }

  /** Ends the drill within a moment, from any thread. */
  public void cancel() {
    runner.cancel();
  }
}
