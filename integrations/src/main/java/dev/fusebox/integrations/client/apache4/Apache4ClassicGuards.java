package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.client.guard.GuardedBlockingRequest;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHost;
import org.apache.http.HttpResponse;
import org.apache.http.client.methods.HttpExecutionAware;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.conn.routing.HttpRoute;
import org.apache.http.impl.execchain.ClientExecChain;
import org.jspecify.annotations.Nullable;

/** Guards the last link of the execution chain, which leases its own connection each time. */
public final class Apache4ClassicGuards implements Handlers {
  private final ClientCalls calls;

  public Apache4ClassicGuards(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> calls.hasGuards() ? guard((ClientExecChain) self, args) : null;
  }

  private @Nullable Exit guard(ClientExecChain link, Object[] args) {
    HttpRoute route = (HttpRoute) args[0];
    HttpRequestWrapper request = (HttpRequestWrapper) args[1];
    HttpExecutionAware execution = (HttpExecutionAware) args[3];
    HttpHost host = route.getTargetHost();
    URI uri = request.getURI();
    GuardedCall call =
        calls.guardHttp(
            request.getMethod(),
            host.getSchemeName(),
            host.getHostName(),
            host.getPort(),
            uri == null ? null : uri.getRawPath(),
            null,
            /* mayBlock= */ true);
    if (call == null) {
      return null;
    }
    HttpEntity body = request instanceof HttpEntityEnclosingRequest sent ? sent.getEntity() : null;
    return new GuardedBlockingRequest(call, "Apache HttpClient 4") {
      @Override
      protected Object send() throws Throwable {
        return link.execute(route, request, (HttpClientContext) args[2], execution);
      }

      @Override
      protected ResponseHead headOf(@Nullable Object returned, @Nullable Throwable thrown) {
        return returned instanceof HttpResponse response ? Apache4Heads.of(response) : NO_RESPONSE;
      }

      @Override
      protected void discard(@Nullable Object returned) throws IOException {
        if (returned instanceof Closeable response) {
          response.close();
        }
      }

      @Override
      protected Object response(InjectedReply reply) {
        return new InjectedApacheResponse(reply);
      }

      @Override
      protected boolean isCallersOwn(Throwable thrown) {
        return execution != null && execution.isAborted();
      }

      @Override
      protected boolean canReplay() {
        return body == null || body.isRepeatable();
      }
    }.run();
  }
}
