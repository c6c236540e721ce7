package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.body.BodyHead;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import org.apache.http.HttpConnection;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/**
 * Hooks where HttpCore writes a request, after any handshake and check of the connection, and reads
 * the head of its response.
 */
public final class CoreHandlers implements Handlers {
  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> exchange((HttpRequest) args[0], (HttpConnection) args[1]);
  }

  private static @Nullable Exit exchange(HttpRequest request, HttpConnection connection) {
    ClientCall call = ClientCall.current();
    if (call == null) {
      return null;
    }
    call.sending();
    if (!call.watchesBody()) {
      return null;
    }
    return (returned, thrown) -> {
      if (returned instanceof HttpResponse response && response.getEntity() != null) {
        BodyHead head = WatchedEntity.head(request.getRequestLine().getMethod(), response);
        response.setEntity(new WatchedEntity(call, head, response, connection));
      }
      return null;
    };
  }
}
