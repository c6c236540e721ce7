package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.client.guard.GuardedBlockingRequest;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.ExecChainHandler;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/** Guards the blocking client, at the link of its chain that connects. */
public final class ClassicGuards implements Handlers {
  private final ClientCalls calls;

  public ClassicGuards(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> calls.hasGuards() ? guard((ExecChainHandler) self, args) : null;
  }

  private @Nullable Exit guard(ExecChainHandler link, Object[] args) {
    ClassicHttpRequest request = (ClassicHttpRequest) args[0];
    ExecChain.Scope scope = (ExecChain.Scope) args[1];
    GuardedCall call = Apache5Calls.guard(calls, scope.route, request, /* mayBlock= */ true);
    if (call == null) {
      return null;
    }
    // The next link adds headers, and refuses a request that has them already.
    Header[] headers = request.getHeaders();
    return new GuardedBlockingRequest(call, "Apache HttpClient 5") {
      @Override
      protected Object send() throws Throwable {
        return link.execute(request, scope, (ExecChain) args[2]);
      }

      @Override
      protected ResponseHead headOf(@Nullable Object returned, @Nullable Throwable thrown) {
        return returned instanceof HttpResponse response ? Apache5Heads.of(response) : NO_RESPONSE;
      }

      /** Closing the response would read the rest of it from a server that may have stalled. */
      @Override
      protected void discard(@Nullable Object returned) {
        request.setHeaders(headers);
        scope.execRuntime.discardEndpoint();
      }

      @Override
      protected Object response(InjectedReply reply) {
        return ClassicHandlers.response(reply);
      }

      @Override
      protected boolean isCallersOwn(Throwable thrown) {
        return scope.execRuntime.isExecutionAborted();
      }

      @Override
      protected boolean canReplay() {
        HttpEntity body = request.getEntity();
        return body == null || body.isRepeatable();
      }
    }.run();
  }
}
