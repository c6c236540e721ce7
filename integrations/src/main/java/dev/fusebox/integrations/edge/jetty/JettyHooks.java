package dev.fusebox.integrations.edge.jetty;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Jetty is hooked. */
public final class JettyHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.edge.jetty.JettyHandlers";

  private JettyHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        environment("servlet", "server.HttpChannelState"),
        environment("ee8.servlet", "ee8.nested.HttpChannelState"),
        environment("ee9.servlet", "ee9.nested.HttpChannelState"),
        environment("ee10.servlet", "ee10.servlet.ServletChannelState"),
        environment("ee11.servlet", "ee11.servlet.ServletChannelState"));
  }

  /** A request that no filter is mapped to goes straight to its servlet's holder. */
  private static HookSet environment(String servlets, String state) {
    String jetty = "org.eclipse.jetty.";
    return HookSet.of(
        "Jetty",
        HANDLERS,
        Hook.on(jetty + servlets + ".ServletHandler$Chain", "doFilter", "link"),
        Hook.on(jetty + servlets + ".ServletHolder", "handle", "link"),
        Hook.on(jetty + state, "completed", "completed"));
  }
}
