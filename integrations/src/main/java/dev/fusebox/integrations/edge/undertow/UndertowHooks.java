package dev.fusebox.integrations.edge.undertow;

import dev.fusebox.integrations.edge.servlet.ResponseHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/**
 * Where Undertow is hooked. A request that no filter is mapped to goes straight to its servlet's
 * handler.
 */
public final class UndertowHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.edge.undertow.UndertowHandlers";

  private UndertowHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Undertow",
                HANDLERS,
                ResponseHooks.with(
                    "io.undertow.servlet.spec.HttpServletResponseImpl",
                    Hook.on(
                        "io.undertow.servlet.handlers.FilterHandler", "handleRequest", "handler"),
                    Hook.on(
                        "io.undertow.servlet.handlers.FilterHandler$FilterChainImpl",
                        "doFilter",
                        "filter"),
                    Hook.on(
                        "io.undertow.servlet.handlers.ServletHandler", "handleRequest", "handler"),
                    Hook.on(
                        "io.undertow.servlet.spec.HttpServletResponseImpl",
                        "responseDone",
                        "completed")))
            .recognizedBy("io.undertow.Undertow"));
  }
}
