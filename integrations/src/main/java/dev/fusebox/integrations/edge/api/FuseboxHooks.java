package dev.fusebox.integrations.edge.api;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where {@code dev.fusebox.Fusebox} is hooked. */
public final class FuseboxHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.edge.api.FuseboxHandlers";

  private FuseboxHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "the Fusebox annotations",
            HANDLERS,
            Hook.on("dev.fusebox.Fusebox", "isActive", "active"),
            Hook.on("dev.fusebox.Fusebox", "isDegraded", "degraded")));
  }
}
