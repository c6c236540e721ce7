package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChain;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.impl.BasicEntityDetails;
import org.apache.hc.core5.http.message.BasicHttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.jspecify.annotations.Nullable;

/** The asynchronous client, over HTTP/1.1 and HTTP/2. No thread waits for a fault. */
public final class AsyncHandlers implements Handlers {
  private final ClientCalls calls;

  public AsyncHandlers(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> connect((HttpRequest) args[0], (AsyncExecChain.Scope) args[2], args);
  }

  private @Nullable Exit connect(HttpRequest request, AsyncExecChain.Scope scope, Object[] args) {
    ClientCall call = Apache5Calls.begin(calls, scope.route, request);
    if (call == null) {
      return null;
    }
    AsyncExecCallback callback = new RecordedCallback(call, (AsyncExecCallback) args[4]);
    Exception late = call.refusedByDeadline();
    if (late != null) {
      callback.failed(late);
      return Answer.returning(null);
    }
    if (!call.isReplaced()) {
      if (call.limit() != null) {
        callback = new TimedCallback(call, request.getMethod(), scope, callback);
      }
      if (call.breaksBody()) {
        callback = new FaultyCallback(call, request.getMethod(), scope, callback);
      }
      args[4] = call.holdsReply() ? new HeldCallback(call, scope, callback) : callback;
      return call.endingIfThrown();
    }
    Throwable error = call.error(() -> Apache5Calls.refused(scope.route));
    HeldCallback held = new HeldCallback(call, scope, callback);
    if (error == null) {
      respond(call.reply(request.getMethod()), held);
    } else {
      held.failLater(WireErrors.asException(error));
    }
    return Answer.returning(null);
  }

  static void respond(InjectedReply reply, AsyncExecCallback callback) {
    HttpResponse response = new BasicHttpResponse(reply.status());
    response.setVersion(HttpVersion.HTTP_1_1);
    reply.headers().forEach(response::addHeader);
    byte[] body = reply.body();
    try {
      AsyncDataConsumer consumer =
          callback.handleResponse(
              response,
              new BasicEntityDetails(body.length, ContentType.parse(reply.contentType())));
      if (consumer != null) {
        consumer.consume(ByteBuffer.wrap(body));
        consumer.streamEnd(null);
      }
      callback.completed();
    } catch (IOException | HttpException e) {
      callback.failed(e);
    }
  }
}
