package dev.fusebox.integrations.client.urlconnection;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/**
 * Follows a request through its three steps, which the application may take one at a time: connect,
 * write and read. The call is attached to the connection from the first to the last.
 */
public final class UrlConnectionHandlers implements Handlers {
  private static final class Request {
    final ClientCall call;

    /** Until it is, a response can only be that of a proxy to CONNECT. */
    volatile boolean written;

    Request(ClientCall call) {
      this.call = call;
    }
  }

  private final ClientCalls calls;
  private final ClientInternals internals;
  private final ResponseBodies bodies;
  private final Attachments<HttpURLConnection, Request> requests = new Attachments<>();

  public UrlConnectionHandlers(ClientCalls calls, Internals internals)
      throws ReflectiveOperationException {
    this.calls = calls;
    this.internals = new ClientInternals(internals);
    this.bodies = new ResponseBodies(internals);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "connect" -> (self, args) -> connect((HttpURLConnection) self);
      case "write" -> (self, args) -> write((HttpURLConnection) self);
      case "read" -> (self, args) -> read(self, (HttpURLConnection) args[args.length - 1], args[0]);
      case "parse" -> (self, args) -> parse(self, (HttpURLConnection) args[args.length - 1]);
      default -> ClientCall.sendingHandler();
    };
  }

  private @Nullable Exit connect(HttpURLConnection connection) {
    Request request = internals.isConnected(connection) ? null : begin(connection);
    return request == null ? null : step(connection, request.call);
  }

  private @Nullable Exit write(HttpURLConnection connection) {
    Request request = requests.get(connection);
    if (request == null) {
      request = begin(connection);
    }
    if (request == null) {
      return null;
    }
    request.written = true;
    if (request.call.isReplaced()) {

      internals.discardOutput(connection);
    }
    return step(connection, request.call);
  }

  private @Nullable Request begin(HttpURLConnection connection) {
    URL url = connection.getURL();
    ClientCall call =
        calls.beginHttp(
            method(connection),
            url.getProtocol(),
            url.getHost(),
            url.getPort(),
            url.getPath(),
            connection.getRequestProperty("User-Agent"));
    if (call == null) {
      return null;
    }
    CallRecord traced = call.traced();
    if (traced != null) {
      traced.passHeaderOn((name, value) -> internals.setHeader(connection, name, value));
    }
    Request request = new Request(call);
    requests.put(connection, request);
    return request;
  }

  /** The connection makes the same change, but only when it is asked for its output. */
  static String method(HttpURLConnection connection) {
    String method = connection.getRequestMethod();
    return connection.getDoOutput() && method.equals("GET") ? "POST" : method;
  }

  /** Runs a step before the response, whose failure ends the call. */
  private Exit step(HttpURLConnection connection, ClientCall call) {
    Throwable failure = call.refusedByDeadline();
    if (failure == null && call.fails()) {
      failure = call.replace(connection.getReadTimeout(), () -> false, WireErrors::refused);
    }
    if (failure != null) {
      requests.remove(connection);
      call.end(failure);
      return Answer.throwing(failure);
    }
    call.open();
    return (returned, thrown) -> {
      call.close();
      if (thrown != null) {
        requests.remove(connection);
        call.end(thrown);
      }
      return null;
    };
  }

  private @Nullable Exit read(
      Object httpClient, @Nullable HttpURLConnection connection, Object headers) {
    Request request = connection == null ? null : requests.get(connection);
    if (connection == null || request == null || !request.written) {
      return null;
    }
    // The client repeats a failed request from inside this method, as part of the same call.
    requests.remove(connection);
    ClientCall call = request.call;
    call.open();
    return (returned, thrown) -> {
      call.close();
      if (thrown == null) {
        call.answered(internals.responseHead(headers));
        if (call.watchesBody() && !call.isReplaced()) {
          String method = connection.getRequestMethod();
          bodies.watch(call, method, internals.status(headers), headers, httpClient);
        }
      } else {
        call.end(thrown);
      }
      return null;
    };
  }

  private @Nullable Exit parse(Object httpClient, HttpURLConnection connection) throws IOException {
    ClientCall call = ClientCall.current();
    Injection injection = call == null ? null : call.injection();
    // While the request is still attached, this is the answer of a proxy to CONNECT.
    if (call == null
        || injection == null
        || injection.status() == 0
        || requests.get(connection) != null) {
      return null;
    }
    Throwable cutShort = call.awaitDelay(connection.getReadTimeout(), () -> false);
    if (cutShort != null) {
      return Answer.throwing(cutShort);
    }
    internals.supplyInput(httpClient, call.reply(connection.getRequestMethod()));
    return null;
  }
}
