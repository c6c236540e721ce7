package dev.fusebox.integrations.client.apache4;

import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.integrations.client.BlockingRequest;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.net.InetAddress;
import java.net.URI;
import org.apache.http.Header;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.client.methods.HttpExecutionAware;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.conn.HttpHostConnectException;
import org.apache.http.conn.routing.HttpRoute;
import org.jspecify.annotations.Nullable;

/** Hooks the last link of the execution chain, beneath retries and redirects. */
public final class Apache4ClassicHandlers implements Handlers {
  private final ClientCalls calls;

  public Apache4ClassicHandlers(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) ->
        execute(
            ((HttpRoute) args[0]).getTargetHost(),
            (HttpRequestWrapper) args[1],
            (HttpClientContext) args[2],
            (HttpExecutionAware) args[3]);
  }

  /** Shows a traced request's headers to its trace, and adds the tester's if it is due. */
  private static void trace(ClientCall call, HttpRequest request) {
    CallRecord traced = call.traced();
    if (traced != null) {
      traced.passHeaderOn(request::setHeader);
      for (Header header : request.getAllHeaders()) {
        traced.header(header.getName(), header.getValue());
      }
    }
  }

  private @Nullable Exit execute(
      HttpHost host,
      HttpRequestWrapper request,
      HttpClientContext context,
      @Nullable HttpExecutionAware execution) {
    URI uri = request.getURI();
    String path = uri == null ? null : uri.getRawPath();
    ClientCall call =
        calls.beginHttp(
            request.getMethod(),
            host.getSchemeName(),
            host.getHostName(),
            host.getPort(),
            path,
            null);
    if (call == null) {
      return null;
    }
    trace(call, request);
    return new BlockingRequest(call, request.getMethod()) {
      @Override
      protected long timeoutMillis() {
        return Math.max(0, context.getRequestConfig().getSocketTimeout());
      }

      @Override
      protected boolean isCancelled() {
        return execution != null && execution.isAborted();
      }

      @Override
      protected Throwable refused() {
        return new HttpHostConnectException(WireErrors.refused(), host, new InetAddress[0]);
      }

      @Override
      protected Object response(InjectedReply reply) {
        return new InjectedApacheResponse(reply);
      }

      @Override
      protected ResponseHead headOf(Object response) {
        return Apache4Heads.of((HttpResponse) response);
      }
    }.enter();
  }
}
