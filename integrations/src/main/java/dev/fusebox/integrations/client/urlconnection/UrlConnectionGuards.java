package dev.fusebox.integrations.client.urlconnection;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.urlconnection.GuardedConnection.Step;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Guards the methods with which an application moves a request forward. The first of them is
 * admitted or refused, and the attempt lasts until the response's head has been read.
 */
public final class UrlConnectionGuards implements Handlers {
  private final ClientCalls calls;
  private final ResponseFields fields;
  private final Attachments<HttpURLConnection, GuardedConnection> guarded = new Attachments<>();

  public UrlConnectionGuards(ClientCalls calls, Internals internals)
      throws ReflectiveOperationException {
    this.calls = calls;
    this.fields = new ResponseFields(internals);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    if (role.equals("disconnect")) {
      return (self, args) -> {
        GuardedConnection known = known((HttpURLConnection) self);
        if (known != null) {
          known.disconnected();
        }
        return null;
      };
    }
    Step step = Step.valueOf(role.toUpperCase(Locale.ROOT));
    return (self, args) -> take(step, (HttpURLConnection) self);
  }

  private @Nullable GuardedConnection known(HttpURLConnection connection) {
    return guarded.size() == 0 ? null : guarded.get(connection);
  }

  private @Nullable Exit take(Step step, HttpURLConnection connection) {
    GuardedConnection request = known(connection);
    if (request == null || request.mayStartAgain()) {
      GuardedCall call =
          calls.hasGuards() && fields.isUnused(connection) ? guard(connection) : null;
      if (call == null) {
        return null;
      }
      request = new GuardedConnection(call, fields, calls.timer());
      guarded.put(connection, request);
    }
    return request.take(step, connection);
  }

  private @Nullable GuardedCall guard(HttpURLConnection connection) {
    URL url = connection.getURL();
    String userAgent = connection.getRequestProperty("User-Agent");
    return calls.guardHttp(
        UrlConnectionHandlers.method(connection),
        url.getProtocol(),
        url.getHost(),
        url.getPort(),
        url.getPath(),
        userAgent,
        /* mayBlock= */ true);
  }
}
