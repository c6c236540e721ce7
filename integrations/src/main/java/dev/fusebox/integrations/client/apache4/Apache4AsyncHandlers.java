package dev.fusebox.integrations.client.apache4;

import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Future;
import org.apache.http.Header;
import org.apache.http.HttpException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.Configurable;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.nio.protocol.HttpAsyncRequestProducer;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Hooks the one method through which HttpAsyncClient 4 executes a request. */
public final class Apache4AsyncHandlers implements Handlers {
  private final ClientCalls calls;
  private final Internals internals;

  public Apache4AsyncHandlers(ClientCalls calls, Internals internals) {
    this.calls = calls;
    this.internals = internals;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    VarHandle defaults = internals.field(hooked, "defaultConfig");
    return (self, args) -> execute(self, defaults, args);
  }

  @SuppressWarnings("unchecked") // The result's type is the application's affair.
  private @Nullable Exit execute(Object client, VarHandle defaults, Object[] args)
      throws IOException, HttpException {
    HttpAsyncRequestProducer producer = (HttpAsyncRequestProducer) args[0];
    HttpRequest request = producer.generateRequest();
    HttpHost host = producer.getTarget();
    // Most requests build their request line anew, and encode their whole URL, each time.
    HttpUriRequest parsed =
        request instanceof HttpUriRequest own && own.getURI() != null ? own : null;
    String method = parsed == null ? request.getRequestLine().getMethod() : parsed.getMethod();
    String uri = parsed == null ? request.getRequestLine().getUri() : parsed.getURI().getRawPath();
    ClientCall call =
        host == null
            ? null
            : calls.beginHttp(
                method, host.getSchemeName(), host.getHostName(), host.getPort(), uri, null);
    if (call == null) {
      return null;
    }
    CallRecord traced = call.traced();
    if (traced != null) {
      // The tester's header is not passed on: the request is the application's, and may be reused.
      for (Header header : request.getAllHeaders()) {
        traced.header(header.getName(), header.getValue());
      }
    }
    HttpClientContext context =
        args[2] == null
            ? HttpClientContext.create()
            : HttpClientContext.adapt((HttpContext) args[2]);
    args[2] = context;
    if (args[1] instanceof HttpAsyncResponseConsumer<?> consumer) {
      args[1] = new HeadConsumer<>(call, consumer);
    }
    FutureCallback<Object> callback =
        new RecordedFutureCallback(call, context, (FutureCallback<Object>) args[3]);
    Exception late = call.refusedByDeadline();
    if (late == null && call.injection() == null) {
      args[3] = callback;
      return call.endingIfThrown();
    }
    HeldRequest held =
        new HeldRequest(
            call,
            context,
            timeoutMillis(request, context, (RequestConfig) defaults.get(client)),
            callback);
    if (late != null || call.isReplaced()) {
      producer.close();
      held.replace(method, late, (HttpAsyncResponseConsumer<Object>) args[1]);
      return Answer.returning(held.result());
    }
    args[3] = held;
    if (call.breaksBody()) {
      var consumer = (HttpAsyncResponseConsumer<Object>) args[1];
      FaultyConsumer faulty = new FaultyConsumer(call, method, consumer, context, held);
      args[1] = faulty;
      args[3] = faulty.callback();
    }
    return (returned, thrown) -> {
      if (returned == null) {
        call.end(thrown);
        return null;
      }
      held.started((Future<?>) returned);
      return Answer.returning(held.result());
    };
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
