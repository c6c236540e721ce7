package dev.fusebox.integrations.client.netty;

import static java.lang.invoke.MethodType.methodType;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClientConfig;

/**
 * Guards each subscription to the publisher that sends a request and yields its response. An
 * attempt is one more subscription to it, and includes the redirects that the client follows.
 */
public final class ReactorNettyGuards implements Handlers {
  private final ClientCalls calls;
  private final Internals internals;
  private final RequestFields requests;

  public ReactorNettyGuards(ClientCalls calls, Internals internals)
      throws ReflectiveOperationException {
    this.calls = calls;
    this.internals = internals;
    this.requests = new RequestFields(internals);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    VarHandle config = internals.field(hooked, "config");
    MethodHandle newRequest =
        internals
            .lookupIn(requests.type)
            .findConstructor(requests.type, methodType(void.class, HttpClientConfig.class));
    return (self, args) ->
        calls.hasGuards() && !GuardedExchange.isAttempt(args[0])
            ? guard(self, (HttpClientConfig) config.get(self), newRequest, args[0])
            : null;
  }

  @SuppressWarnings("unchecked") // The hooked class is a Mono<Connection>.
  private @Nullable Exit guard(
      Object publisher, HttpClientConfig config, MethodHandle newRequest, Object subscriber)
      throws Throwable {
    Object request;
    try {
      // The client's own way to work out the URL, which may be spread over several settings.
      request = newRequest.invoke(config);
    } catch (RuntimeException badUrl) {
      return null;
    }
    GuardedCall call = requests.guard(calls, request);
    if (call == null) {
      return null;
    }
    new GuardedExchange(call, (Mono<Connection>) publisher, config)
        .subscribe((CoreSubscriber<Connection>) subscriber);
    return Answer.returning(null);
  }
}
