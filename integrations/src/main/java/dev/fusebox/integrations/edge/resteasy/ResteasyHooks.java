package dev.fusebox.integrations.edge.resteasy;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where RESTEasy is hooked. */
public final class ResteasyHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.edge.resteasy.ResteasyHandlers";

  private ResteasyHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "RESTEasy",
            HANDLERS,
            Hook.on("org.jboss.resteasy.core.ResourceLocatorInvoker", "invoke", "locator"),
            Hook.on("org.jboss.resteasy.core.ResourceMethodInvoker", "invoke", "route"),
            Hook.on("org.jboss.resteasy.core.ExceptionHandler", "handleException", "failed")));
  }
}
