package dev.fusebox.tests.async;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** What a guarded method and its fallback wait for. The test ends each run, on its own thread. */
public final class Work {
  static final String DONE = "done";

  final List<CompletableFuture<String>> runs = new CopyOnWriteArrayList<>();
  final List<Class<?>> fallbackCauses = new CopyOnWriteArrayList<>();

  /** Starts a run. The method must cancel it if its own work is cancelled. */
  public CompletableFuture<String> start() {
    CompletableFuture<String> run = new CompletableFuture<>();
    runs.add(run);
    return run;
  }

  /** Notes that a fallback is about to start a run. */
  public Work after(Throwable cause) {
    fallbackCauses.add(cause.getClass());
    return this;
  }

  /** Waits for a run to begin. The first is number 0. */
  CompletableFuture<String> run(int number) {
    Agent.until(() -> runs.size() > number);
    return runs.get(number);
  }
}
