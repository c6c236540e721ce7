package dev.fusebox.integrations.edge.reactornetty;

import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.io.IOException;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Ends a request as cancelled when its client resets the connection. Netty reports that while the
 * channel is still active, so WebFlux's answer would look like a 500 that was delivered.
 */
public final class ResetHandlers implements Handlers {
  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> {
      if (args[0] instanceof IOException && self instanceof HttpServerResponse response) {
        NettyRouteCall call = NettyRouteCall.of(response);
        if (call != null) {
          call.hungUp();
        }
      }
      return null;
    };
  }
}
