package dev.fusebox.integrations.client.okhttp;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.client.guard.GuardedBlockingRequest;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.lang.reflect.Method;
import java.util.Arrays;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.internal.connection.RealCall;
import org.jspecify.annotations.Nullable;

/**
 * Guards the interceptor that connects, so a response from the cache meets no guard. Between
 * attempts it ends one exchange and begins the next, as OkHttp does for a redirect.
 */
public final class OkHttpGuards implements Handlers {
  private final ClientCalls calls;
  private final Method beginExchange = method("enterNetworkInterceptorExchange");
  private final Method endExchange = method("exitNetworkInterceptorExchange");

  public OkHttpGuards(ClientCalls calls) throws NoSuchMethodException {
    this.calls = calls;
  }

  /** Kotlin adds a suffix to an internal method's name, and version 5 added a parameter. */
  private static Method method(String name) throws NoSuchMethodException {
    return Arrays.stream(RealCall.class.getMethods())
        .filter(method -> method.getName().startsWith(name))
        .findFirst()
        .orElseThrow(() -> new NoSuchMethodException("RealCall." + name));
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) ->
        calls.hasGuards() ? guard((Interceptor) self, (Interceptor.Chain) args[0]) : null;
  }

  private @Nullable Exit guard(Interceptor connect, Interceptor.Chain chain) {
    Request request = chain.request();
    HttpUrl url = request.url();
    String userAgent = request.header("User-Agent");
    GuardedCall call =
        calls.guardHttp(
            request.method(),
            url.scheme(),
            url.host(),
            url.port(),
            url.encodedPath(),
            userAgent,
            /* mayBlock= */ true);
    return call == null ? null : new Guarded(call, connect, chain).run();
  }

  private final class Guarded extends GuardedBlockingRequest {
    private final Interceptor connect;
    private final Interceptor.Chain chain;
    private boolean again;

    Guarded(GuardedCall call, Interceptor connect, Interceptor.Chain chain) {
      super(call, "OkHttp");
      this.connect = connect;
      this.chain = chain;
    }

    @Override
    protected Object send() throws Throwable {
      if (again) {
        Object[] args = {chain.request(), true, chain};
        beginExchange.invoke(chain.call(), Arrays.copyOf(args, beginExchange.getParameterCount()));
      }
      again = true;
      return connect.intercept(chain);
    }

    @Override
    protected ResponseHead headOf(@Nullable Object returned, @Nullable Throwable thrown) {
      return returned instanceof Response response
          ? ResponseHead.of(response.code(), response::header)
          : NO_RESPONSE;
    }

    @Override
    protected void discard(@Nullable Object returned) throws ReflectiveOperationException {
      // First, since closing a body reads what is left of it from a server that may have stalled.
      endExchange.invoke(chain.call(), true);
      if (returned instanceof Response response) {
        response.close();
      }
    }

    @Override
    protected Object response(InjectedReply reply) {
      return OkHttpHandlers.response(chain.request(), reply);
    }

    @Override
    protected boolean isCallersOwn(Throwable thrown) {
      return chain.call().isCanceled();
    }

    @Override
    protected boolean canReplay() {
      RequestBody body = chain.request().body();
      return body == null || !(body.isOneShot() || body.isDuplex());
    }
  }
}
