package dev.fusebox.lab.drill;

import dev.fusebox.control.Instance;
import dev.fusebox.lab.drill.engine.Performance;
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
  private final Performance performance;

  /**
   * Prepares a run.
   *
   * @param script from {@code DrillOrder.script} or {@code DrillFile.read}
   * @param progress hears lines of plain text on the running thread: about one a second
   */
  public DrillRun(Script script, Consumer<String> progress) {
    this.performance = new Performance(script, progress);
  }

  /**
   * Blocks until the drill has ended, its faults and settings are lifted and its threads are
   * stopped. Stop-all, {@link #cancel}, an interrupt or a lost agent give a result that says so.
   */
  public DrillResult run(Instance instance) {
    try (Load load = new LoadGenerator()) {
      return performance.play(instance, load, Time.SYSTEM);
    }
  }

  /** Ends the drill within a moment, from any thread. */
  public void cancel() {
    performance.cancel();
  }
}
