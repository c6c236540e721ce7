package dev.fusebox.integrations.edge.httpservlet;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where {@code HttpServlet} is hooked. */
public final class HttpServletHooks {
  private static final String HANDLERS =
      "dev.fusebox.integrations.edge.httpservlet.HttpServletHandlers";

  private HttpServletHooks() {}

  public static List<HookSet> sets() {
    return List.of(api("javax"), api("jakarta"));
  }

  private static HookSet api(String root) {
    return HookSet.of(
        "the Servlet API (" + root + ")",
        HANDLERS,
        Hook.on(
            root + ".servlet.http.HttpServlet",
            "service(L" + root + "/servlet/ServletRequest;",
            "service"));
  }
}
