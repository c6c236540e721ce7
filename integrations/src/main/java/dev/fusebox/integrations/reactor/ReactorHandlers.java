package dev.fusebox.integrations.reactor;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.util.context.Context;

/**
 * Makes the request follow a pipeline from thread to thread. Reactor's own global hooks would do
 * that too, but they slow every operator and the application can see and replace them.
 */
public final class ReactorHandlers implements Handlers {
  private final Internals internals;

  public ReactorHandlers(Internals internals) {
    this.internals = internals;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    boolean stream = Flux.class.isAssignableFrom(hooked);
    return switch (role) {
      case "task" -> (self, args) -> run((Scannable) self);
      case "connected" -> connected(hooked);
      case "delay" -> (self, args) -> subscribe(args, unlessEnded(requestOf(args)), stream);
      case "interval" -> (self, args) -> subscribe(args, ofPeriodic(args), stream);
      default -> (self, args) -> subscribe(args, requestOf(args), stream);
    };
  }

  private static @Nullable RequestContext requestOf(Object[] args) {
    return RequestSubscriber.requestOf((CoreSubscriber<?>) args[0]);
  }

  /** A loop of delays that a request started would otherwise stay that request's for ever. */
  private static @Nullable RequestContext unlessEnded(@Nullable RequestContext request) {
    return request != null && RequestSubscriber.hasEnded(request) ? RequestContext.NONE : request;
  }

  /** Ticks belong to a request only if they feed its own pipeline, as a stream of events does. */
  private static @Nullable RequestContext ofPeriodic(Object[] args) {
    return RequestSubscriber.requestIn(((CoreSubscriber<?>) args[0]).currentContext());
  }

  private static @Nullable Exit subscribe(
      Object[] args, @Nullable RequestContext request, boolean stream) {
    if (request == null) {
      return null;
    }
    if (!(args[0] instanceof RequestSubscriber)) {
      args[0] = new RequestSubscriber((CoreSubscriber<?>) args[0], request, stream);
    }
    return during(request);
  }

  /** Reactor Netty may be absent, so this package cannot name its types. */
  private Handler connected(Class<?> observer) throws ReflectiveOperationException {
    MethodHandle context =
        internals
            .lookupIn(observer)
            .findVirtual(observer, "currentContext", MethodType.methodType(Context.class));
    return (self, args) -> during(RequestSubscriber.requestIn((Context) context.invoke(self)));
  }

  private static @Nullable Exit run(Scannable task) {
    return task.scanUnsafe(Scannable.Attr.ACTUAL) instanceof CoreSubscriber<?> subscriber
        ? during(RequestSubscriber.requestIn(subscriber.currentContext()))
        : null;
  }

  private static @Nullable Exit during(@Nullable RequestContext request) {
    Scope entered = request == null ? null : RequestSubscriber.enter(request);
    return entered == null ? null : Exit.closing(entered);
  }
}
