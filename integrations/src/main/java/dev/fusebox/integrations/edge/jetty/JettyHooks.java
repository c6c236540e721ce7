package dev.fusebox.integrations.edge.jetty;

import dev.fusebox.integrations.edge.servlet.ResponseHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.ArrayList;
import java.util.List;

/** Where Jetty is hooked. */
public final class JettyHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.edge.jetty.JettyHandlers";

  private JettyHooks() {}

  public static List<HookSet> sets() {
    List<HookSet> sets = new ArrayList<>();
    add(sets, "servlet", "server.HttpChannelState", "server.Response");
    add(sets, "ee8.servlet", "ee8.nested.HttpChannelState", "ee8.nested.Response");
    add(sets, "ee9.servlet", "ee9.nested.HttpChannelState", "ee9.nested.Response");
    add(
        sets,
        "ee10.servlet",
        "ee10.servlet.ServletChannelState",
        "ee10.servlet.ServletApiResponse");
    add(
        sets,
        "ee11.servlet",
        "ee11.servlet.ServletChannelState",
        "ee11.servlet.ServletApiResponse");
    return sets;
  }

  /** A request that no filter is mapped to goes straight to its servlet's holder. */
  private static void add(List<HookSet> sets, String servlets, String state, String response) {
    String jetty = "org.eclipse.jetty.";
    sets.add(
        HookSet.of(
            "Jetty",
            HANDLERS,
            Hook.on(jetty + servlets + ".ServletHandler$Chain", "doFilter", "link"),
            Hook.on(jetty + servlets + ".ServletHolder", "handle", "link"),
            Hook.on(jetty + state, "completed", "completed")));
    sets.add(HookSet.of("Jetty", HANDLERS, ResponseHooks.with(jetty + response)));
  }
}
