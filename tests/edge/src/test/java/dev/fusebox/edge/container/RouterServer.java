package dev.fusebox.edge.container;

import static org.springframework.web.reactive.function.server.RequestPredicates.path;

import dev.fusebox.edge.Owners;
import dev.fusebox.edge.Server;
import dev.fusebox.edge.Work;
import java.util.List;
import org.springframework.web.reactive.function.server.HandlerStrategies;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** WebFlux's functional endpoints with no dispatcher, behind a catch-all exception handler. */
public final class RouterServer {
  private RouterServer() {}

  public static Server start() {
    RouterFunctions.Builder routes = RouterFunctions.route();
    for (String path : List.of("/plain", "/limited", "/slow", "/degraded", "/open", "/wrapped")) {
      routes.route(path(path), request -> ServerResponse.ok().bodyValue(Work.perform(path)));
    }
    routes.GET(
        "/owners/{id}",
        request ->
            ServerResponse.status(Owners.status(request.pathVariable("id")))
                .bodyValue(Owners.find(request.pathVariable("id"))));
    HandlerStrategies strategies =
        HandlerStrategies.builder().exceptionHandler(RouterServer::anything).build();
    return WebFluxServer.serve(RouterFunctions.toHttpHandler(routes.build(), strategies));
  }

  private static Mono<Void> anything(ServerWebExchange exchange, Throwable thrown) {
    exchange.getResponse().setRawStatusCode(500);
    return exchange.getResponse().setComplete();
  }
}
