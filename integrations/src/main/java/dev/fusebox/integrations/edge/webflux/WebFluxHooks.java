package dev.fusebox.integrations.edge.webflux;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Spring WebFlux is hooked. Spring Cloud Gateway runs on its dispatcher. */
public final class WebFluxHooks {
  private static final String EDGE = "dev.fusebox.integrations.edge.";
  private static final String ERRORS = EDGE + "webflux.ErrorHandlers";
  private static final String HTTP = "org.springframework.http.server.reactive.";
  private static final String RESPONSE = HTTP + "ReactorServerHttpResponse";
  private static final String SERVER = "org.springframework.web.server.";
  private static final String WEBFLUX = "org.springframework.web.reactive.";
  private static final String ANNOTATED = WEBFLUX + "result.method.annotation.";
  private static final String ERROR_PAGE = ".error.AbstractErrorWebExceptionHandler";

  private WebFluxHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Spring WebFlux on Netty",
            EDGE + "reactornetty.NettyServerHandlers",
            Hook.on(HTTP + "ReactorHttpHandlerAdapter", "apply(Lreactor/", "request"),
            Hook.on(RESPONSE, "applyStatusCode", "commit"),
            Hook.on(RESPONSE, "writeWithInternal", "write"),
            Hook.on(RESPONSE, "writeAndFlushWithInternal", "write")),
        HookSet.of(
            "Reactor Netty's server",
            EDGE + "reactornetty.ResetHandlers",
            Hook.on("reactor.netty.channel.ChannelOperations", "onInboundError", "failed")),
        HookSet.of(
            "Spring WebFlux's routing",
            EDGE + "webflux.RoutingHandlers",
            // Spring 6 renamed this method.
            Hook.on(WEBFLUX + "DispatcherHandler", "invokeHandler", "dispatch").optional(),
            Hook.on(WEBFLUX + "DispatcherHandler", "handleRequestWith", "dispatch").optional(),
            Hook.on(ANNOTATED + "ModelInitializer", "initModel", "controller"),
            Hook.on(
                WEBFLUX + "function.server.RouterFunctions$RouterFunctionWebHandler",
                "handle",
                "router")),
        HookSet.of(
            "Spring WebFlux's error handling",
            ERRORS,
            Hook.on(SERVER + "handler.ExceptionHandlingWebHandler", "handle", "exchange"),
            Hook.on(
                SERVER + "handler.ExceptionHandlingWebHandler$CheckpointInsertingHandler",
                "handle",
                "escaped"),
            Hook.on(SERVER + "adapter.HttpWebHandlerAdapter", "handleUnresolvedError", "unhandled"),
            Hook.on(ANNOTATED + "RequestMappingHandlerAdapter", "handleException", "search")
                .optional(),
            // Spring Boot 4 moved its error page.
            Hook.on(
                    "org.springframework.boot.autoconfigure.web.reactive" + ERROR_PAGE,
                    "handle",
                    "unhandled")
                .optional(),
            Hook.on(
                    "org.springframework.boot.webflux.autoconfigure" + ERROR_PAGE,
                    "handle",
                    "unhandled")
                .optional()));
  }
}
