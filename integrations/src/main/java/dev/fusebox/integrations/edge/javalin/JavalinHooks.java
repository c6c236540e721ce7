package dev.fusebox.integrations.edge.javalin;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Javalin is hooked. */
public final class JavalinHooks {
  private static final String HANDLERS = "dev.fusebox.integrations.edge.javalin.JavalinHandlers";

  private JavalinHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Javalin",
                HANDLERS,
                Hook.on("io.javalin.router.ParsedEndpoint", "handle", "route"),
                Hook.on("io.javalin.router.ParsedEndpoint", "handleWithPathParams$javalin", "route")
                    .optional(),
                Hook.on("io.javalin.router.exception.ExceptionMapper", "handle$javalin", "failed"))
            .recognizedBy("io.javalin.Javalin"));
  }
}
