package dev.fusebox.agent.client.apache4;

import dev.fusebox.agent.client.ClientCall;
import dev.fusebox.agent.client.ClientCalls;
import dev.fusebox.agent.hook.Answer;
import dev.fusebox.agent.hook.Exit;
import dev.fusebox.agent.hook.Handler;
import dev.fusebox.agent.hook.Handlers;
import dev.fusebox.agent.hook.Internals;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.net.URI;
import java.util.concurrent.Future;
import org.apache.http.HttpException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.Configurable;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.nio.protocol.HttpAsyncRequestProducer;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Hooks the one method through which HttpAsyncClient 4 executes a request. */
public final class AsyncHandlers implements Handlers {
  private final ClientCalls calls;
  private final Internals internals;

  public AsyncHandlers(ClientCalls calls, Internals internals) {
    this.calls = calls;
    this.internals = internals;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    VarHandle defaults = internals.field(hooked, "defaultConfig");
    return (self, args) -> execute((RequestConfig) defaults.get(self), args);
  }

  @SuppressWarnings("unchecked") // The result's type is the application's affair.
  private @Nullable Exit execute(RequestConfig defaults, Object[] args)
      throws IOException, HttpException {
    HttpAsyncRequestProducer producer = (HttpAsyncRequestProducer) args[0];
    HttpRequest request = producer.generateRequest();
    HttpHost host = producer.getTarget();
    String method = request.getRequestLine().getMethod();
    ClientCall call =
        host == null
            ? null
            : calls.beginHttp(
                method,
                host.getSchemeName(),
                host.getHostName(),
                host.getPort(),
                pathOf(request),
                null);
    if (call == null) {
      return null;
    }
    HttpClientContext context =
        args[2] == null
            ? HttpClientContext.create()
            : HttpClientContext.adapt((HttpContext) args[2]);
    AsyncRequest attempt =
        new AsyncRequest(
            call,
            context,
            timeoutMillis(request, context, defaults),
            (FutureCallback<Object>) args[3]);
    if (attempt.replace(method, producer, (HttpAsyncResponseConsumer<Object>) args[1])) {
      return Answer.returning(attempt.result());
    }
    args[2] = context;
    args[3] = attempt;
    return (returned, thrown) -> {
      if (returned == null) {
        call.end(thrown);
        return null;
      }
      attempt.started((Future<?>) returned);
      return Answer.returning(attempt.result());
    };
  }

  private static String pathOf(HttpRequest request) {
    String target = request.getRequestLine().getUri();
    return target.startsWith("/") ? target : URI.create(target).getRawPath();
  }

  private static long timeoutMillis(
      HttpRequest request, HttpContext context, RequestConfig defaults) {
    RequestConfig config = request instanceof Configurable own ? own.getConfig() : null;
    if (config == null) {
      config =
          context.getAttribute(HttpClientContext.REQUEST_CONFIG) instanceof RequestConfig set
              ? set
              : defaults;
    }
    return Math.max(0, config.getSocketTimeout());
  }
}
