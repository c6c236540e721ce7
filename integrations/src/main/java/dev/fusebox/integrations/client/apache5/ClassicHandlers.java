package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.BlockingRequest;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.client.body.BodyHead;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.ExecRuntime;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.jspecify.annotations.Nullable;

/** The blocking client. */
public final class ClassicHandlers implements Handlers {
  private final ClientCalls calls;

  public ClassicHandlers(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "sending" -> ClientCall.sendingHandler();
      case "exchange" -> (self, args) -> exchange((ExecRuntime) self, (HttpRequest) args[1]);
      default -> (self, args) -> connect((HttpRequest) args[0], (ExecChain.Scope) args[1]);
    };
  }

  private static @Nullable Exit exchange(ExecRuntime connection, HttpRequest request) {
    ClientCall call = ClientCall.current();
    if (call == null || !call.watchesBody()) {
      return null;
    }
    return (returned, thrown) -> {
      if (returned instanceof ClassicHttpResponse response && response.getEntity() != null) {
        BodyHead head = Apache5Calls.head(request.getMethod(), response);
        response.setEntity(new WatchedEntity(call, head, response.getEntity(), connection));
      }
      return null;
    };
  }

  private @Nullable Exit connect(HttpRequest request, ExecChain.Scope scope) {
    ClientCall call = Apache5Calls.begin(calls, scope.route, request);
    if (call == null) {
      return null;
    }
    return new BlockingRequest(call, request.getMethod()) {
      @Override
      protected long timeoutMillis() {
        return Apache5Calls.timeoutMillis(scope.clientContext);
      }

      @Override
      protected boolean isCancelled() {
        return scope.execRuntime.isExecutionAborted();
      }

      @Override
      protected Throwable refused() {
        return Apache5Calls.refused(scope.route);
      }

      @Override
      protected Object response(InjectedReply reply) {
        return ClassicHandlers.response(reply);
      }

      @Override
      protected ResponseHead headOf(Object response) {
        return Apache5Heads.of((HttpResponse) response);
      }
    }.enter();
  }

  static ClassicHttpResponse response(InjectedReply reply) {
    ClassicHttpResponse response = new BasicClassicHttpResponse(reply.status());
    response.setVersion(HttpVersion.HTTP_1_1);
    reply.headers().forEach(response::addHeader);
    response.setEntity(new ByteArrayEntity(reply.body(), ContentType.parse(reply.contentType())));
    return response;
  }
}
