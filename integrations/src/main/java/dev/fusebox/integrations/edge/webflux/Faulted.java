package dev.fusebox.integrations.edge.webflux;

import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteFault;
import dev.fusebox.integrations.edge.RouteReply;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Carries out a fault on a route without blocking a thread. */
final class Faulted {
  private Faulted() {}

  /**
   * Waits out the fault's delay, and then sends its reply or goes on to the handler.
   *
   * @param owner a class of the application, whose loader has the fault's exception
   * @param handler runs the handler, or fails in its place with the exception that it is given
   */
  static Mono<?> handling(
      RouteCall call,
      ServerWebExchange exchange,
      RouteFault fault,
      Class<?> owner,
      Function<@Nullable Throwable, Mono<?>> handler) {
    return delay(call, fault)
        .then(
            Mono.defer(
                () -> {
                  RouteReply reply = fault.reply();
                  if (reply == null) {
                    return handler.apply(fault.error(owner.getClassLoader()));
                  }
                  Exchanges.setStatus(exchange.getResponse(), reply.status(), reply.headers());
                  return Exchanges.write(exchange.getResponse(), reply.body());
                }));
  }

  /**
   * The handler must not run on the agent's timer, so the wait ends on the request's event loop.
   */
  private static Mono<Void> delay(RouteCall call, RouteFault fault) {
    Executor loop =
        call instanceof Executor own
            ? own
            : task -> {
              var unused = Schedulers.parallel().schedule(task);
            };
    return Mono.create(
        sink -> {
          CompletableFuture<Void> delay = fault.delay();
          sink.onCancel(() -> delay.cancel(false));
          if (delay.isDone()) {
            sink.success();
          } else {
            var unused = delay.thenRunAsync(sink::success, loop);
          }
        });
  }
}
