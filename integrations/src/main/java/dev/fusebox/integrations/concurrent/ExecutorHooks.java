package dev.fusebox.integrations.concurrent;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.ArrayList;
import java.util.List;

/** The places where the JDK takes a task, and where it runs it. */
public final class ExecutorHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.concurrent.";
  private static final String POOL = "java.util.concurrent.ThreadPoolExecutor";
  private static final String SCHEDULER = "java.util.concurrent.ScheduledThreadPoolExecutor";
  private static final String FORK_JOIN_POOL = "java.util.concurrent.ForkJoinPool";
  private static final String FORK_JOIN_TASK = "java.util.concurrent.ForkJoinTask";
  private static final String THREAD = "java.lang.Thread";
  private static final String VIRTUAL_THREAD = "java.lang.VirtualThread";
  static final String FUTURE = "java.util.concurrent.CompletableFuture";

  /** The stages of a {@code CompletableFuture} that run a function of the application. */
  static final List<String> STAGES =
      List.of(
          "UniApply",
          "UniAccept",
          "UniRun",
          "UniWhenComplete",
          "UniHandle",
          "UniExceptionally",
          "UniComposeExceptionally",
          "UniCompose",
          "BiApply",
          "BiAccept",
          "BiRun",
          "OrApply",
          "OrAccept",
          "OrRun");

  private ExecutorHooks() {}

  public static List<HookSet> sets() {
    return List.of(threadPools(), forkJoinPools(), futures(), threads());
  }

  private static HookSet threadPools() {
    return HookSet.of(
        "the JDK's thread pools",
        HANDLERS + "ThreadPoolHandlers",
        Hook.on(POOL, "execute", "submit"),
        Hook.on(POOL, "reject", "reject"),
        Hook.on(POOL, "addWorker", "hide"),
        Hook.on(POOL, "beforeExecute", "run"),
        Hook.onSubtypes(POOL, "beforeExecute", "run"),
        Hook.on(POOL, "getTask", "idle"),
        Hook.on(POOL, "processWorkerExit", "idle"),
        optional(SCHEDULER, "delayedExecute", "schedule"));
  }

  private static HookSet forkJoinPools() {
    return HookSet.of(
        "the JDK's fork-join pools",
        HANDLERS + "ForkJoinHandlers",
        Hook.on(FORK_JOIN_TASK, "fork", "fork"),
        Hook.on(FORK_JOIN_TASK, "doExec", "run"),
        optional(FORK_JOIN_POOL, "externalSubmit", "submit"),
        optional(FORK_JOIN_POOL, "poolSubmit", "submit"),
        optional(FORK_JOIN_POOL, "scheduleDelayedTask", "schedule"),
        optional(FORK_JOIN_POOL, "scheduleAtFixedRate", "hide"),
        optional(FORK_JOIN_POOL, "scheduleWithFixedDelay", "hide"),
        // A thread that waits in one of these runs other callers' tasks meanwhile.
        optional(FORK_JOIN_TASK, "awaitDone", "hide"),
        optional(FORK_JOIN_TASK, "helpQuiesce", "hide"),
        optional(FORK_JOIN_POOL, "awaitQuiescence", "hide"),
        optional(FORK_JOIN_POOL, "awaitTermination", "hide"),
        optional(FORK_JOIN_POOL, "helpAsyncBlocker", "hide"));
  }

  private static HookSet futures() {
    List<Hook> hooks = new ArrayList<>();
    hooks.add(Hook.on(FUTURE, "unipush", "push"));
    hooks.add(Hook.on(FUTURE, "bipush", "push"));
    hooks.add(Hook.on(FUTURE, "orpush", "push"));
    for (String stage : STAGES) {
      hooks.add(optional(FUTURE + "$" + stage, "tryFire", "fire"));
    }
    return HookSet.of("CompletableFuture", HANDLERS + "StageHandlers", hooks.toArray(new Hook[0]));
  }

  private static HookSet threads() {
    return HookSet.of(
        "the JDK's threads",
        HANDLERS + "ThreadHandlers",
        Hook.on(THREAD, "start", "start"),
        Hook.on(THREAD, "run()", "run"),
        optional(VIRTUAL_THREAD, "start(Ljdk/internal/vm/ThreadContainer;)", "startVirtual"),
        optional(VIRTUAL_THREAD, "run(Ljava/lang/Runnable;)", "runVirtual"),
        optional(FUTURE + "$ThreadPerTaskExecutor", "execute", "perTask"),
        optional(
            "java.util.concurrent.ThreadPerTaskExecutor", "start(Ljava/lang/Thread;)", "perTask"));
  }

  private static Hook optional(String type, String method, String role) {
    return Hook.on(type, method, role).optional();
  }
}
