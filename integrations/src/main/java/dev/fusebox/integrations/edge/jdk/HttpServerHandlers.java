package dev.fusebox.integrations.edge.jdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Answers a refusal that leaves a handler, where the server would just drop the connection. */
public final class HttpServerHandlers implements Handlers {
  private static final int NOT_SENT = -1;

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> InboundRequest.current() == null ? serve((HttpExchange) args[0]) : null;
  }

  private static Exit serve(HttpExchange exchange) {
    InboundRequest request =
        new InboundRequest(name -> exchange.getRequestHeaders().getFirst(name)) {
          @Override
          protected void onDegraded() {
            if (exchange.getResponseCode() == NOT_SENT) {
              exchange.getResponseHeaders().set(Refusal.OUTCOME_HEADER, Refusal.DEGRADED);
            }
          }
        };
    Scope scope = request.context().enter();
    return (returned, thrown) -> {
      scope.close();
      request.end();
      Refusal refusal = Refusal.in(thrown);
      return refusal == null || exchange.getResponseCode() != NOT_SENT
          ? null
          : answer(exchange, refusal);
    };
  }

  private static @Nullable Answer answer(HttpExchange exchange, Refusal refusal)
      throws ReflectiveOperationException {
    Headers headers = exchange.getResponseHeaders();
    refusal.headers().forEach(headers::set);
    headers.set("Content-Type", "text/plain; charset=utf-8");
    headers.remove("Content-Encoding");
    boolean head = exchange.getRequestMethod().equalsIgnoreCase("HEAD");
    byte[] body = refusal.reason().getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(refusal.status(), head ? -1 : body.length);
      if (!head) {
        exchange.getResponseBody().write(body);
      }
      return Answer.returning(null);
    } catch (IOException e) {
      // The client has gone, or the handler closed the exchange. The server cleans up.
      return null;
    }
  }
}
