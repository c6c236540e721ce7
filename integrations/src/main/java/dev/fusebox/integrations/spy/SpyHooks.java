package dev.fusebox.integrations.spy;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** The hooks by which a spy sees a call once, however often the guards run its method. */
public final class SpyHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.spy.SpyHandlers";
  private static final String MOCKITO = "org.mockito.internal.creation.bytebuddy.MockMethodAdvice";

  private SpyHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Mockito",
            HANDLERS,
            Hook.on(MOCKITO, "handle", "dispatch"),
            Hook.on(MOCKITO, "handleStatic", "dispatch").optional()),
        HookSet.of(
            "MockK",
            HANDLERS,
            Hook.on("io.mockk.proxy.jvm.advice.BaseAdvice", "handler", "dispatch")));
  }
}
