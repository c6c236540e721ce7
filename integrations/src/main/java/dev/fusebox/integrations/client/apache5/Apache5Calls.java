package dev.fusebox.integrations.client.apache5;

import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.body.BodyHead;
import java.io.IOException;
import org.apache.hc.client5.http.HttpHostConnectException;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** What the classic and the asynchronous client have in common. */
final class Apache5Calls {
  private Apache5Calls() {}

  static @Nullable ClientCall begin(ClientCalls calls, HttpRoute route, HttpRequest request) {
    HttpHost host = route.getTargetHost();
    ClientCall call =
        calls.beginHttp(
            request.getMethod(),
            host.getSchemeName(),
            host.getHostName(),
            host.getPort(),
            request.getPath(),
            null);
    CallRecord traced = call == null ? null : call.traced();
    if (traced != null) {
      traced.passHeaderOn(request::setHeader);
      for (Header header : request.getHeaders()) {
        traced.header(header.getName(), header.getValue());
      }
    }
    return call;
  }

  static @Nullable GuardedCall guard(
      ClientCalls calls, HttpRoute route, HttpRequest request, boolean mayBlock) {
    HttpHost host = route.getTargetHost();
    return calls.guardHttp(
        request.getMethod(),
        host.getSchemeName(),
        host.getHostName(),
        host.getPort(),
        request.getPath(),
        null,
        mayBlock);
  }

  static BodyHead head(String method, HttpResponse response) {
    return BodyHead.of(
        method,
        response.getCode(),
        name -> {
          Header header = response.getFirstHeader(name);
          return header == null ? null : header.getValue();
        });
  }

  /** What either client throws when a body ends after so many bytes; null if it cannot tell. */
  static @Nullable IOException cutShort(BodyHead head, long given) {
    return head.endsWithConnection()
        ? null
        : new ConnectionClosedException(head.prematureEnd(given));
  }

  static boolean isHttp2(HttpClientContext context) {
    return context.getProtocolVersion().greaterEquals(HttpVersion.HTTP_2);
  }

  static Throwable refused(HttpRoute route) {
    HttpHost host = route.getTargetHost();
    return new HttpHostConnectException("Connect to " + host + " failed: Connection refused", host);
  }

  /** The request's own timeout, or else that of its connection if it has one; 0 for none. */
  static long timeoutMillis(HttpClientContext context) {
    RequestConfig config = context.getRequestConfig();
    Timeout timeout = config == null ? null : config.getResponseTimeout();
    // Over HTTP/2 only the connection's counts, which older versions set to the request's.
    if ((timeout == null || isHttp2(context)) && context.getEndpointDetails() != null) {
      timeout = context.getEndpointDetails().getSocketTimeout();
    }
    return timeout == null ? 0 : timeout.toMilliseconds();
  }
}
