package dev.fusebox.integrations.kotlin;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/**
 * The places where kotlinx.coroutines starts a coroutine, and resumes one: by a dispatcher's task,
 * or in place if it is unconfined. Kotlin's own library has a single such place, but each element
 * of a {@code sequence} passes through that too.
 */
public final class CoroutineHooks {
  private static final String CORE = "kotlinx.coroutines.";

  private CoroutineHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Kotlin's coroutines",
            "dev.fusebox.integrations.kotlin.CoroutineRequests",
            Hook.on(
                CORE + "AbstractCoroutine", "start(Lkotlinx/coroutines/CoroutineStart;", "start"),
            // A flow that is subscribed to as a publisher starts this way.
            Hook.on(
                CORE + "intrinsics.CancellableKt",
                "startCoroutineCancellable(Lkotlin/jvm/functions/Function1;",
                "startFunction"),
            Hook.on(CORE + "AbstractCoroutine", "onCompletionInternal", "end"),
            Hook.on(CORE + "DispatchedTask", "run", "task"),
            Hook.on(CORE + "DispatchedTaskKt", "resume", "resumeSecond"),
            Hook.on(CORE + "internal.DispatchedContinuation", "resumeWith", "resumeThis"),
            Hook.on(
                CORE + "internal.DispatchedContinuationKt",
                "resumeCancellableWith*",
                "resumeFirst"),
            Hook.on(CORE + "DelayKt", "delay", "delay"),
            // A dispatcher's thread does not belong to the request that happens to start it.
            Hook.on(CORE + "scheduling.CoroutineScheduler", "createNewWorker", "hide").optional(),
            Hook.on(CORE + "DefaultExecutor", "createThreadSync", "hide").optional()));
  }
}
