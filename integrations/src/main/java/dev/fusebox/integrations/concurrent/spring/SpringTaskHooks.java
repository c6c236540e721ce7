package dev.fusebox.integrations.concurrent.spring;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** The places in Spring's executors that the hooks on the JDK's do not reach. */
public final class SpringTaskHooks {
  private static final String SCHEDULING = "org.springframework.scheduling.concurrent.";

  private SpringTaskHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Spring's task executors",
            "dev.fusebox.integrations.concurrent.spring.SpringTaskHandlers",
            Hook.on("org.springframework.core.task.SimpleAsyncTaskExecutor", "doExecute", "perTask")
                .optional(),
            // These pools lie in a package that is not searched for subtypes.
            Hook.on(SCHEDULING + "ThreadPoolTaskExecutor$1", "beforeExecute", "run").optional(),
            Hook.on(SCHEDULING + "ThreadPoolTaskScheduler$1", "beforeExecute", "run").optional(),
            // Spring repeats a cron job by scheduling one run at a time.
            Hook.on(SCHEDULING + "ReschedulingRunnable", "schedule()", "hide").optional()));
  }
}
