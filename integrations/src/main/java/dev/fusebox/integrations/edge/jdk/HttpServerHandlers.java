package dev.fusebox.integrations.edge.jdk;

import static dev.fusebox.integrations.edge.jdk.JdkRequest.NOT_SENT;

import com.sun.net.httpserver.HttpExchange;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Frameworks;
import dev.fusebox.integrations.edge.PathVariables;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.Routes;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names each request by its path, and answers a refusal that leaves a handler, where the server
 * would just drop the connection. A request ends when its handler returns or, if the handler has
 * left the answer to another thread, when that thread sends the status.
 */
public final class HttpServerHandlers implements Handlers {
  private static final Answer DONE = Answer.returning(null);

  private final Routes routes;

  /** The requests that have yet to end, for whichever thread answers them. */
  private final Attachments<HttpExchange, Handling> open = new Attachments<>();

  /** A request ends once its handler has returned and the application has answered. */
  private static final class Handling {
    final JdkRequest request;
    private boolean returned;
    private boolean answered;

    Handling(JdkRequest request) {
      this.request = request;
    }

    synchronized boolean endsByReturning() {
      returned = true;
      return answered;
    }

    synchronized boolean endsByAnswering() {
      answered = true;
      return returned;
    }
  }

  public HttpServerHandlers(Routes routes) {
    this.routes = routes;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "link" ->
          (self, args) -> RouteCall.serving() == null ? serve((HttpExchange) args[0]) : null;
      // An exchange that is closed with no status drops the connection, which counts as a 500.
      case "respond" ->
          (self, args) -> respond((HttpExchange) self, args.length == 0 ? 500 : (int) args[0]);
      default ->
          (self, args) -> {
            // The server itself answers a request for which it has no context.
            new RouteCall(routes, "", "", name -> null).answered((int) args[0], null);
            return null;
          };
    };
  }

  private Exit serve(HttpExchange exchange) throws ReflectiveOperationException {
    JdkRequest request = new JdkRequest(routes, exchange);
    Handling handling = new Handling(request);
    open.put(exchange, handling);
    Scope scope = request.serve();
    if (!Frameworks.own(exchange.getHttpContext().getHandler())) {
      request.byPath(Objects.requireNonNullElse(exchange.getRequestURI().getPath(), "/"));
    }
    Answer given =
        request.admit(
            PathVariables.NONE,
            reply -> {
              var unused = JdkRequest.send(exchange, reply);
              return DONE;
            });
    if (given == null) {
      return (returned, thrown) -> leave(exchange, handling, scope, thrown);
    }
    var unused = handling.endsByAnswering();
    return Objects.requireNonNullElse(leave(exchange, handling, scope, given.failure()), given);
  }

  private @Nullable Answer leave(
      HttpExchange exchange, Handling handling, Scope scope, @Nullable Throwable thrown)
      throws ReflectiveOperationException {
    JdkRequest request = handling.request;
    request.leaveThread();
    scope.close();
    if (thrown == null) {
      if (handling.endsByReturning()) {
        end(exchange, request, null);
      } else {
        request.goesOn(exchange);
      }
      return null;
    }
    Refusal refusal = Refusal.in(thrown);
    boolean answered = request.commit(exchange, refusal == null ? 500 : refusal.status(), thrown);
    if (!answered && refusal != null && exchange.getResponseCode() == NOT_SENT) {
      request.refused(refusal);
      answered = JdkRequest.send(exchange, refusal.reply());
    }
    end(exchange, request, thrown);
    return answered ? DONE : null;
  }

  private @Nullable Exit respond(HttpExchange exchange, int status) {
    Handling handling = JdkRequest.isSending() ? null : open.get(exchange);
    // A status under 200 is not the answer yet.
    if (handling == null || status < 200) {
      return null;
    }
    if (handling.request.commit(exchange, status, null)) {
      answered(exchange, handling);
      return DONE;
    }
    return (returned, thrown) -> {
      answered(exchange, handling);
      return null;
    };
  }

  private void answered(HttpExchange exchange, Handling handling) {
    if (handling.endsByAnswering()) {
      end(exchange, handling.request, null);
    }
  }

  private void end(HttpExchange exchange, JdkRequest request, @Nullable Throwable thrown) {
    int status = exchange.getResponseCode();
    request.answered(status == NOT_SENT ? 500 : status, thrown);
    open.remove(exchange);
  }
}
