package dev.fusebox.integrations.client.netty;

import dev.fusebox.control.Outcome;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import io.netty.handler.timeout.ReadTimeoutException;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.ConnectionObserver;
import reactor.netty.http.client.HttpClientConfig;

/**
 * The hook where a request asks for its connection. That happens once for each attempt, redirects
 * included, and for the first on the thread that subscribed.
 */
public final class ReactorNettyHandlers implements Handlers {
  private final ClientCalls calls;
  private final RequestFields requests;
  private final ResponseBodies bodies;

  public ReactorNettyHandlers(ClientCalls calls, Internals internals)
      throws ReflectiveOperationException {
    this.calls = calls;
    this.requests = new RequestFields(internals);
    this.bodies = new ResponseBodies(internals);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> requests.type.isInstance(args[2]) ? acquire(args) : null;
  }

  private @Nullable Exit acquire(Object[] args) {
    ClientCall call = requests.begin(calls, args[2]);
    if (call == null) {
      return null;
    }
    Throwable late = call.refusedByDeadline();
    if (late != null) {
      call.end(late);
      return Answer.returning(Mono.error(late));
    }
    Throwable error = call.error(WireErrors::refused);
    if (error != null) {

      Duration timeout = ((HttpClientConfig) args[0]).responseTimeout();
      return Answer.returning(failing(call, error, timeout).doOnError(call::end));
    }
    args[1] = new RequestObserver((ConnectionObserver) args[1], call, bodies);
    return (returned, thrown) -> {
      if (returned instanceof Mono<?> connecting) {
        return Answer.returning(connecting.doOnError(call::end));
      }
      call.end(thrown);
      return null;
    };
  }

  /** Fails after the delay with the error, or at the client's timeout if that comes first. */
  private static Mono<?> failing(ClientCall call, Throwable error, @Nullable Duration timeout) {
    return Mono.create(
        sink -> {
          Future<?> delay =
              call.afterDelay(
                  timeout == null ? 0 : timeout.toMillis(),
                  () -> sink.error(error),
                  () -> sink.error(ReadTimeoutException.INSTANCE));
          sink.onCancel(
              () -> {
                delay.cancel(false);
                call.end(Outcome.CANCELLED);
              });
        });
  }
}
