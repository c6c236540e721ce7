package dev.fusebox.integrations.edge.reactornetty;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import reactor.core.publisher.Mono;
import reactor.netty.http.HttpOperations;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * The hooks where Reactor Netty hands a request to WebFlux, and where WebFlux commits a response.
 */
public final class NettyServerHandlers implements Handlers {
  private final Routes routes;
  private final VarHandle progress;

  public NettyServerHandlers(Routes routes, Internals internals)
      throws ReflectiveOperationException {
    this.progress = internals.field(HttpOperations.class, "statusAndHeadersSent");
    this.routes = routes;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    if (role.equals("request")) {
      return (self, args) -> serve((HttpServerRequest) args[0], (HttpServerResponse) args[1]);
    }
    return (self, args) -> {
      NettyRouteCall.committing(((AbstractServerHttpResponse) self).getNativeResponse());
      return null;
    };
  }

  private Exit serve(HttpServerRequest request, HttpServerResponse response) {
    NettyRouteCall call = NettyRouteCall.begin(routes, progress, request, response);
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
