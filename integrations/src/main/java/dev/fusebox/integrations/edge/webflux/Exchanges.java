package dev.fusebox.integrations.edge.webflux;

import dev.fusebox.core.context.ObservedRequest;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.request.RequestContext;
import dev.fusebox.integrations.edge.RequestReference;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteReply;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Ties an exchange to its call, and writes the responses that the agent gives. */
final class Exchanges {
  /** Where Spring 6.1 and later keep the request's observation. */
  private static final String OBSERVATION =
      "org.springframework.http.server.reactive.observation.ServerRequestObservationContext";

  private Exchanges() {}

  /** Ties a new exchange to the request that the server has just begun on this thread. */
  static void begin(ServerWebExchange exchange) {
    if (InboundRequest.current() instanceof RouteCall call) {
      exchange
          .getAttributes()
          .putIfAbsent(RequestReference.KEY, RequestReference.to(call.context()));
      if (call instanceof ObservedRequest observed) {
        observed.observation(exchange.getAttributes().get(OBSERVATION));
      }
    }
  }

  /** Null for an exchange that began before the agent came, or on a server without hooks. */
  static @Nullable RouteCall call(ServerWebExchange exchange) {
    RequestContext context =
        RequestReference.read(exchange.getAttributes().get(RequestReference.KEY));
    return context != null && context.request() instanceof RouteCall call ? call : null;
  }

  static void setStatus(ServerHttpResponse response, int status, Map<String, String> headers) {
    response.setRawStatusCode(status);
    headers.forEach(response.getHeaders()::set);
  }

  static Mono<Void> send(ServerHttpResponse response, RouteReply reply) {
    return Mono.defer(
        () -> {
          response.getHeaders().clearContentHeaders();
          setStatus(response, reply.status(), reply.headers());
          return response.writeWith(Mono.just(response.bufferFactory().wrap(reply.body())));
        });
  }
}
