package dev.fusebox.integrations.edge.webflux;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.EventLoopCall;
import dev.fusebox.integrations.edge.PathVariables;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.RouteFault;
import dev.fusebox.integrations.edge.RouteReply;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Takes a request through its route's guards and faults, without blocking a thread. */
final class Admissions {
  private Admissions() {}

  /** The application's handler of one request. */
  interface RouteHandler {
    /** The loader in which to look for a fault's exception. */
    @Nullable ClassLoader loader();

    /** Runs the handler, or fails in its place with an injected exception. */
    Mono<?> run(@Nullable Throwable injected);
  }

  /** Returns what to do in the handler's place, or null if the handler may run at once. */
  static @Nullable Mono<?> admit(
      RouteCall call, ServerWebExchange exchange, PathVariables variables, RouteHandler handler) {
    try (Scope unused = call.context().enter()) {
      CompletableFuture<@Nullable RouteReply> verdict = call.guard(variables);
      if (verdict == null || verdict.isDone()) {
        return afterGuards(call, exchange, verdict == null ? null : verdict.join(), handler);
      }
      return await(call, verdict)
          .then(
              Mono.defer(
                  () -> {
                    Mono<?> instead = afterGuards(call, exchange, verdict.join(), handler);
                    return instead != null ? instead : handler.run(null);
                  }));
    }
  }

  private static @Nullable Mono<?> afterGuards(
      RouteCall call,
      ServerWebExchange exchange,
      @Nullable RouteReply turnedAway,
      RouteHandler handler) {
    if (turnedAway != null) {
      return Exchanges.send(exchange.getResponse(), turnedAway);
    }
    if (call.isReplaceable() && call instanceof EventLoopCall onLoop) {
      onLoop.keepHeaders();
    }
    RouteFault fault = call.admit();
    if (fault == null) {
      return null;
    }
    return Mono.using(fault::delay, delay -> await(call, delay), delay -> delay.cancel(false))
        .then(
            Mono.defer(
                () -> {
                  RouteReply reply = fault.reply();
                  return reply == null
                      ? handler.run(fault.error(handler.loader()))
                      : Exchanges.send(exchange.getResponse(), reply);
                }));
  }

  /**
   * The handler must not run on the agent's threads, so a wait ends on the request's event loop. A
   * future is cancelled only when its request has ended, and then nothing is signalled.
   */
  private static Mono<Void> await(RouteCall call, CompletableFuture<?> future) {
    Executor loop =
        call instanceof EventLoopCall own
            ? own
            : task -> {
              var unused = Schedulers.parallel().schedule(task);
            };
    return Mono.create(
        sink -> {
          var unused =
              future.isDone()
                  ? future.thenRun(sink::success)
                  : future.thenRunAsync(sink::success, loop);
        });
  }
}
