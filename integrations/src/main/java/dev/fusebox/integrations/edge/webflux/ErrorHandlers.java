package dev.fusebox.integrations.edge.webflux;

import dev.fusebox.integrations.edge.HandlerSearch;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Follows a refusal through WebFlux's error handling. An {@code @ExceptionHandler} sees it only if
 * it names the exception. A {@code WebExceptionHandler} names none, so it sees every refusal, and a
 * 500 from it gets the refusal's status. Where WebFlux or Spring Boot would log the refusal as an
 * error, it is answered here.
 */
public final class ErrorHandlers implements Handlers {
  /** The methods that read a status have a different type in each version of Spring. */
  private final VarHandle status;

  public ErrorHandlers(Internals internals) throws ReflectiveOperationException {
    status = internals.field(AbstractServerHttpResponse.class, "statusCode");
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    if (role.equals("exchange")) {
      return (self, args) -> {
        Exchanges.begin((ServerWebExchange) args[0]);
        return null;
      };
    }
    return (self, args) -> {
      Throwable thrown = argument(args, Throwable.class);
      ServerWebExchange exchange = argument(args, ServerWebExchange.class);
      RouteCall call = exchange == null ? null : Exchanges.call(exchange);
      if (call != null && thrown != null) {
        call.threw(thrown);
      }
      Refusal refusal = Refusal.in(thrown);
      if (refusal == null || exchange == null || exchange.getResponse().isCommitted()) {
        return null;
      }
      if (call != null) {
        call.refused(refusal);
      }
      ServerHttpResponse response = exchange.getResponse();
      response.getHeaders().set(Refusal.OUTCOME_HEADER, refusal.outcome().key());
      return switch (role) {
        case "search" -> search();
        case "escaped" -> amendLater(response, refusal);
        default -> Answer.returning(Exchanges.send(response, refusal.reply()));
      };
    };
  }

  /** The order of the arguments differs between versions. */
  private static <T> @Nullable T argument(Object[] args, Class<T> type) {
    for (Object argument : args) {
      if (type.isInstance(argument)) {
        return type.cast(argument);
      }
    }
    return null;
  }

  private static Exit search() {
    HandlerSearch search = new HandlerSearch();
    search.open();
    return Exit.closing(search);
  }

  private @Nullable Exit amendLater(ServerHttpResponse response, Refusal refusal)
      throws ReflectiveOperationException {
    Map<String, String> headers = refusal.headers();
    response.beforeCommit(
        () -> {
          if (isServerError(response)) {
            Exchanges.setStatus(response, refusal.status(), headers);
          }
          return Mono.empty();
        });
    return null;
  }

  private boolean isServerError(ServerHttpResponse response) {
    while (response instanceof ServerHttpResponseDecorator decorator) {
      response = decorator.getDelegate();
    }
    Object code = response instanceof AbstractServerHttpResponse plain ? status.get(plain) : null;
    return code == HttpStatus.INTERNAL_SERVER_ERROR || Integer.valueOf(500).equals(code);
  }
}
