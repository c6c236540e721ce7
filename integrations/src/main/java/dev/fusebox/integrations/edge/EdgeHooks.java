package dev.fusebox.integrations.edge;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where servers, web frameworks and {@code dev.fusebox.Fusebox} are hooked. */
public final class EdgeHooks {
  private static final String HERE = "dev.fusebox.integrations.edge.";
  private static final String SERVLET = HERE + "servlet.ServletHandlers";
  private static final String SPRING_HANDLERS =
      "org.springframework.web.method.annotation.ExceptionHandlerMethodResolver";

  private EdgeHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "the Fusebox annotations",
            HERE + "api.FuseboxHandlers",
            Hook.on("dev.fusebox.Fusebox", "isActive", "active"),
            Hook.on("dev.fusebox.Fusebox", "isDegraded", "degraded")),
        HookSet.of(
            "the JDK's HttpServer",
            HERE + "jdk.HttpServerHandlers",
            Hook.on("com.sun.net.httpserver.Filter$Chain", "doFilter", "chain")),
        HookSet.of(
            "Tomcat",
            SERVLET,
            Hook.on("org.apache.catalina.core.ApplicationFilterChain", "doFilter", "chain")),
        jetty("org.eclipse.jetty.servlet"),
        jetty("org.eclipse.jetty.ee8.servlet"),
        jetty("org.eclipse.jetty.ee9.servlet"),
        jetty("org.eclipse.jetty.ee10.servlet"),
        jetty("org.eclipse.jetty.ee11.servlet"),
        HookSet.of(
            "Spring MVC",
            HERE + "servlet.SpringHandlers",
            Hook.on(
                "org.springframework.web.servlet.DispatcherServlet",
                "processHandlerException",
                "failed")),
        HookSet.of(
            "Spring's exception handlers",
            HERE + "servlet.SpringHandlers",
            Hook.on(SPRING_HANDLERS, "resolveMethodByThrowable", "choose"),
            Hook.on(SPRING_HANDLERS, "resolveExceptionMapping", "choose").optional()),
        HookSet.of(
                "Javalin",
                HERE + "javalin.JavalinHandlers",
                Hook.on("io.javalin.router.exception.ExceptionMapper", "handle$javalin", "failed"))
            .recognizedBy("io.javalin.Javalin"),
        HookSet.none("Undertow", "io.undertow.Undertow"),
        HookSet.none(
            "Spring WebFlux's server",
            "org.springframework.web.server.adapter.HttpWebHandlerAdapter"));
  }

  /** A request that no filter is mapped to goes straight to its servlet's holder. */
  private static HookSet jetty(String packageName) {
    return HookSet.of(
        "Jetty",
        SERVLET,
        Hook.on(packageName + ".ServletHandler$Chain", "doFilter", "chain"),
        Hook.on(packageName + ".ServletHolder", "handle", "chain"));
  }
}
