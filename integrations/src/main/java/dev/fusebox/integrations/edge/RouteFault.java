package dev.fusebox.integrations.edge;

import dev.fusebox.InjectedFaultException;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.call.Waits;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.InjectedReply;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a fault does to a request before its handler runs. The server waits for the {@link #delay},
 * and then throws the {@link #error} as the handler would, or sends the {@link #reply}, or runs the
 * handler if there is neither.
 */
public final class RouteFault {
  private final Injection injection;
  private final String method;
  private final Timer timer;

  RouteFault(Injection injection, String method, Timer timer) {
    this.injection = injection;
    this.method = method;
    this.timer = timer;
  }

  /**
   * For a server that must not block: a future that completes once the delay has passed or the
   * fault has ended. With a delay, that is on a thread of the agent. Cancel it if the client
   * leaves.
   */
  public CompletableFuture<Void> delay() {
    return injection.delayNanos() == 0
        ? CompletableFuture.completedFuture(null)
        : injection.hold(timer);
  }

  /** Holds this thread as a slow handler would. An interrupt ends the delay, and stays set. */
  void sleep() {
    CompletableFuture<Void> delay = delay();
    Waits.sleep(timer, delay, Deferred.FOREVER);
    delay.cancel(false);
  }

  /** The exception to throw in the handler's place, of the application's class if it has one. */
  public @Nullable Throwable error(@Nullable ClassLoader application) {
    return injection.hasError() ? injection.error(application, () -> natural(application)) : null;
  }

  private Throwable natural(@Nullable ClassLoader application) {
    try {
      return Class.forName(InjectedFaultException.class.getName(), false, application)
          .asSubclass(Throwable.class)
          .getConstructor(String.class)
          .newInstance(injection.message());
    } catch (ReflectiveOperationException noAnnotations) {
      return new InjectedFaultException(injection.message());
    }
  }

  /** The response to send in the handler's place. */
  public @Nullable RouteReply reply() {
    return injection.status() == 0 ? null : RouteReply.of(new InjectedReply(injection, method));
  }
}
