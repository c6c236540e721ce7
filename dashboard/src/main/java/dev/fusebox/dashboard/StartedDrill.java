package dev.fusebox.dashboard;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.text.Names;
import dev.fusebox.lab.drill.DrillOrder;
import dev.fusebox.lab.drill.DrillRun;
import dev.fusebox.lab.drill.result.DrillReport;
import dev.fusebox.lab.drill.result.DrillResult;
import dev.fusebox.lab.report.render.HtmlReport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One drill on a thread of its own, and what it has said so far. */
final class StartedDrill {
  private static final int MAX_LINES = 50;
  private static final long STOP_MILLIS = 5_000;

  private final String id = UUID.randomUUID().toString();
  private final long startedAt = System.currentTimeMillis();
  private final String kind;
  private final @Nullable String target;
  private final DrillRun run;
  private final Thread thread;
  private final Deque<String> progress = new ArrayDeque<>();
  private @Nullable DrillResult result;
  private @Nullable String breakdown;
  private boolean cancelled;

  /** Refuses a bad order at once. Nothing runs until {@link #start}. */
  StartedDrill(DrillOrder order, Instance instance) {
    kind = Names.canonical(order.drill());
    target = order.target();
    run = new DrillRun(order.script(), this::hear);
    thread = new DaemonThreads("drill").newThread(() -> play(instance));
  }

  String id() {
    return id;
  }

  void start() {
    thread.start();
  }

  synchronized boolean isRunning() {
    return result == null && breakdown == null;
  }

  /** Returns once its faults and settings are lifted, or after a few seconds. */
  void cancel() {
    synchronized (this) {
      cancelled |= isRunning();
    }
    run.cancel();
    try {
      thread.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized DrillView view() {
    List<String> lines = List.copyOf(progress);
    if (result == null) {
      String state = breakdown == null ? "RUNNING" : DrillResult.Verdict.COULD_NOT_RUN.name();
      return new DrillView(
          id, kind, target, startedAt, state, lines, List.of(), breakdown, false, cancelled);
    }
    return new DrillView(
        id,
        kind,
        target,
        startedAt,
        result.verdict().name(),
        lines,
        DrillView.Finding.of(result),
        result.conclusion(),
        true,
        cancelled);
  }

  synchronized String report() {
    if (result == null) {
      throw new NotFoundException("this drill has no report" + (isRunning() ? " yet" : ""));
    }
    return HtmlReport.render(DrillReport.of(result, null));
  }

  private void play(Instance instance) {
    try {
      DrillResult ended = run.run(instance);
      synchronized (this) {
        result = ended;
      }
    } catch (RuntimeException | Error e) {
      // It must reach the page, not the application's handler of uncaught exceptions.
      synchronized (this) {
        breakdown = "The drill broke down: " + e;
      }
    }
  }

  private synchronized void hear(String line) {
    progress.add(line);
    if (progress.size() > MAX_LINES) {
      progress.remove();
    }
  }
}
