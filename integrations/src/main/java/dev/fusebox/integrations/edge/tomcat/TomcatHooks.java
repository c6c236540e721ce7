package dev.fusebox.integrations.edge.tomcat;

import dev.fusebox.integrations.edge.servlet.ResponseHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Tomcat is hooked. */
public final class TomcatHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.edge.tomcat.TomcatHandlers";

  private TomcatHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Tomcat",
            HANDLERS,
            ResponseHooks.with(
                "org.apache.catalina.connector.ResponseFacade",
                Hook.on("org.apache.catalina.core.ApplicationFilterChain", "doFilter", "link"),
                Hook.on(
                    "org.apache.catalina.connector.Response",
                    "sendError(ILjava/lang/String;)",
                    "error"),
                Hook.on("org.apache.catalina.connector.Request", "recycle()", "completed"))));
  }
}
