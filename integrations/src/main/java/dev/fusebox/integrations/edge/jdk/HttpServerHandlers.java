package dev.fusebox.integrations.edge.jdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Frameworks;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteFault;
import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names each request by its path, and answers a refusal that leaves a handler, where the server
 * would just drop the connection. A request ends when its handler returns or, if the handler has
 * left the answer to another thread, when that thread sends the status.
 */
public final class HttpServerHandlers implements Handlers {
  private static final int NOT_SENT = -1;

  private final Routes routes;
  private final Attachments<HttpExchange, Request> unanswered = new Attachments<>();

  public HttpServerHandlers(Routes routes) {
    this.routes = routes;
  }

  /** It does not refer to its exchange, so that one which is never answered can be freed. */
  private static final class Request extends RouteCall {
    private final Headers responseHeaders;
    private final String contextPath;
    private boolean responding;

    Request(Routes routes, HttpExchange exchange) {
      super(
          routes,
          exchange.getRequestMethod(),
          Objects.requireNonNullElse(exchange.getRequestURI().getRawPath(), "/"),
          name -> exchange.getRequestHeaders().getFirst(name));
      responseHeaders = exchange.getResponseHeaders();
      contextPath = exchange.getHttpContext().getPath();
    }

    @Override
    public String mountPath() {
      return contextPath;
    }

    @Override
    protected synchronized void onDegraded() {
      if (!responding) {
        responseHeaders.set(Refusal.OUTCOME_HEADER, Refusal.DEGRADED);
      }
    }

    /** The server is about to read the headers, so no other thread may change them any more. */
    synchronized void respond() {
      responding = true;
    }
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "link" ->
          (self, args) -> RouteCall.serving() == null ? serve((HttpExchange) args[0]) : null;
      case "respond" -> (self, args) -> respond((HttpExchange) self);
      default ->
          (self, args) -> {
            // The server itself answers a request for which it has no context.
            new RouteCall(routes, "", "", name -> null).answered((int) args[0], null);
            return null;
          };
    };
  }

  private @Nullable Exit serve(HttpExchange exchange) throws ReflectiveOperationException {
    Request request = new Request(routes, exchange);
    Scope scope = request.serve();
    if (!Frameworks.own(exchange.getHttpContext().getHandler())) {
      request.byPath();
    }
    RouteFault fault = request.admit();
    Answer injected =
        fault == null
            ? null
            : fault.apply(
                reply -> {
                  send(exchange, reply.status(), reply.headers(), reply.body());
                  return Answer.returning(null);
                });
    if (injected == null) {
      return (returned, thrown) -> {
        scope.close();
        return leave(exchange, request, thrown);
      };
    }
    scope.close();
    Answer instead = leave(exchange, request, failureOf(injected));
    return instead == null ? injected : instead;
  }

  private static @Nullable Throwable failureOf(Answer answer) {
    try {
      answer.give();
      return null;
    } catch (Throwable failure) {
      return failure;
    }
  }

  private @Nullable Answer leave(HttpExchange exchange, Request request, @Nullable Throwable thrown)
      throws ReflectiveOperationException {
    Refusal refusal = exchange.getResponseCode() == NOT_SENT ? Refusal.in(thrown) : null;
    if (refusal != null) {
      request.refused(refusal);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      boolean sent =
          send(exchange, refusal.status(), refusal.headers(), refusal.reason().getBytes(UTF_8));
      request.answered(refusal.status(), null);
      return sent ? Answer.returning(null) : null;
    }
    if (thrown == null && exchange.getResponseCode() == NOT_SENT) {
      unanswered.put(exchange, request);
      // Another thread may have answered just before that, so the status is read again below.
    }
    if (thrown != null || exchange.getResponseCode() != NOT_SENT) {
      end(exchange, request, thrown);
    }
    return null;
  }

  private @Nullable Exit respond(HttpExchange exchange) {
    if (RouteCall.serving() instanceof Request own
        && own.responseHeaders == exchange.getResponseHeaders()) {
      own.respond();
      return (returned, thrown) -> {
        if (exchange.getResponseCode() == NOT_SENT) {
          end(exchange, own, null);
        }
        return null;
      };
    }
    Request waiting = unanswered.get(exchange);
    if (waiting != null) {
      waiting.respond();
    }
    return (returned, thrown) -> {
      Request request = unanswered.remove(exchange);
      if (request != null) {
        end(exchange, request, thrown);
      }
      return null;
    };
  }

  /** An exchange that ends with no status drops the connection, which counts as a 500. */
  private static void end(HttpExchange exchange, Request request, @Nullable Throwable thrown) {
    request.respond();
    request.answered(
        exchange.getResponseCode() == NOT_SENT ? 500 : exchange.getResponseCode(), thrown);
  }

  private static boolean send(
      HttpExchange exchange, int status, Map<String, String> headers, byte[] body) {
    headers.forEach(exchange.getResponseHeaders()::set);
    exchange.getResponseHeaders().remove("Content-Encoding");
    boolean empty = body.length == 0 || exchange.getRequestMethod().equalsIgnoreCase("HEAD");
    try (exchange) {
      exchange.sendResponseHeaders(status, empty ? -1 : body.length);
      if (!empty) {
        exchange.getResponseBody().write(body);
      }
      return true;
    } catch (IOException e) {
      // The client has gone, or the handler closed the exchange. The server cleans up.
      return false;
    }
  }
}
