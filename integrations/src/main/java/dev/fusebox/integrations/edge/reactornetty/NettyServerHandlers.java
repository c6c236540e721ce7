package dev.fusebox.integrations.edge.reactornetty;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * The hooks where Reactor Netty hands a request to WebFlux, and where WebFlux commits a response.
 */
public final class NettyServerHandlers implements Handlers {
  private final Routes routes;
  private final RawResponses raw;

  public NettyServerHandlers(Routes routes, Internals internals)
      throws ReflectiveOperationException {
    this.raw = new RawResponses(internals);
    this.routes = routes;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "request" ->
          (self, args) -> serve((HttpServerRequest) args[0], (HttpServerResponse) args[1]);
      case "commit" -> (self, args) -> commit(nativeResponse(self));
      default -> (self, args) -> write(nativeResponse(self), (Publisher<?>) args[0]);
    };
  }

  private static HttpServerResponse nativeResponse(Object response) {
    return ((AbstractServerHttpResponse) response).getNativeResponse();
  }

  /** Runs around the method that gives the server the final status. */
  private @Nullable Exit commit(HttpServerResponse response) {
    NettyRouteCall call = NettyRouteCall.of(response);
    if (call == null ? raw.hasSentBody(response) : !call.commit()) {
      return Answer.returning(null);
    }
    return call == null
        ? null
        : (returned, thrown) -> {
          call.committed();
          return null;
        };
  }

  /**
   * Drops the body of an answer that is replaced. WebFlux prepares the write before it commits, and
   * subscribes to it after, so the choice waits for that subscription.
   */
  private @Nullable Exit write(HttpServerResponse response, Publisher<?> body) {
    NettyRouteCall call = NettyRouteCall.of(response);
    if (call == null) {
      // After a reply, the client would take this body for the connection's next answer.
      return raw.hasSentBody(response) ? Answer.returning(dropping(body)) : null;
    }
    if (!call.mayBeReplaced()) {
      return null;
    }
    return (returned, thrown) ->
        returned instanceof Mono<?> writing
            ? Answer.returning(Mono.defer(() -> call.isReplaced() ? dropping(body) : writing))
            : null;
  }

  private static Mono<Void> dropping(Publisher<?> body) {
    return Mono.fromRunnable(() -> discard(body));
  }

  /**
   * WebFlux writes a body once it holds the first buffer. That is freed, and the rest cancelled.
   */
  private static void discard(Object body) {
    if (body instanceof DataBuffer buffer) {
      DataBufferUtils.release(buffer);
    } else {
      Flux.from((Publisher<?>) body)
          .take(1)
          .subscribe(NettyServerHandlers::discard, failure -> {})
          .dispose();
    }
  }

  private Exit serve(HttpServerRequest request, HttpServerResponse response) {
    NettyRouteCall call = NettyRouteCall.begin(routes, raw, request, response);
    Scope entered = call.context().enter();
    return (returned, thrown) -> {
      entered.close();
      if (returned instanceof Mono<?> handling) {
        return Answer.returning(new RecordedHandling(handling, call));
      }
      call.finished(thrown);
      return null;
    };
  }
}
