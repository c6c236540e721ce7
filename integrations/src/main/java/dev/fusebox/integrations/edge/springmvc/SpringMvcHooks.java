package dev.fusebox.integrations.edge.springmvc;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Spring MVC is hooked. */
public final class SpringMvcHooks {
  private static final String HANDLERS =
      "dev.fusebox.integrations.edge.springmvc.SpringMvcHandlers";
  private static final String RESOLVER =
      "org.springframework.web.method.annotation.ExceptionHandlerMethodResolver";

  private SpringMvcHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Spring MVC",
            HANDLERS,
            Hook.on(
                "org.springframework.web.servlet.HandlerExecutionChain", "applyPreHandle", "route"),
            Hook.on(
                "org.springframework.web.servlet.DispatcherServlet",
                "processHandlerException",
                "failed")),
        HookSet.of(
            "Spring's exception handlers",
            HANDLERS,
            Hook.on(RESOLVER, "resolveMethodByThrowable", "choose"),
            Hook.on(RESOLVER, "resolveExceptionMapping", "choose").optional()));
  }
}
