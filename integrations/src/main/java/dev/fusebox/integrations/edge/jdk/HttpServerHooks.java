package dev.fusebox.integrations.edge.jdk;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where the JDK's {@code HttpServer} is hooked. */
public final class HttpServerHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.edge.jdk.HttpServerHandlers";

  private HttpServerHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "the JDK's HttpServer",
            HANDLERS,
            Hook.on("com.sun.net.httpserver.Filter$Chain", "doFilter", "link"),
            Hook.on("sun.net.httpserver.HttpExchangeImpl", "sendResponseHeaders", "respond"),
            Hook.on("sun.net.httpserver.HttpsExchangeImpl", "sendResponseHeaders", "respond"),
            Hook.on("sun.net.httpserver.HttpExchangeImpl", "close", "respond"),
            Hook.on("sun.net.httpserver.HttpsExchangeImpl", "close", "respond"),
            Hook.on("sun.net.httpserver.ServerImpl$Exchange", "reject", "reject").optional()));
  }
}
