package dev.fusebox.integrations.client.netty;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.hook.Internals;
import io.netty.handler.codec.http.HttpMethod;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;
import reactor.netty.http.client.HttpClient;

/** Reads the method and the URL from the private class in which the client keeps a request. */
final class RequestFields {
  final Class<?> type;
  private final VarHandle method;
  private final VarHandle uri;
  private final VarHandle scheme;
  private final VarHandle host;
  private final VarHandle port;
  private final VarHandle pathAndQuery;

  RequestFields(Internals internals) throws ReflectiveOperationException {
    type =
        Class.forName(
            "reactor.netty.http.client.HttpClientConnect$HttpClientHandler",
            false,
            HttpClient.class.getClassLoader());
    method = internals.field(type, "method");
    uri = internals.field(type, "toURI");
    scheme = internals.field(uri.varType(), "scheme");
    host = internals.field(uri.varType(), "host");
    port = internals.field(uri.varType(), "port");
    pathAndQuery = internals.field(uri.varType(), "pathAndQuery");
  }

  @Nullable ClientCall begin(ClientCalls calls, Object request) {
    Object url = uri.get(request);
    return calls.beginHttp(
        method(request), (String) scheme.get(url), host(url), port(url), path(url), null);
  }

  @Nullable GuardedCall guard(ClientCalls calls, Object request) {
    Object url = uri.get(request);
    return calls.guardHttp(
        method(request),
        (String) scheme.get(url),
        host(url),
        port(url),
        path(url),
        null,
        /* mayBlock= */ false);
  }

  private String method(Object request) {
    return ((HttpMethod) method.get(request)).name();
  }

  private String host(Object url) {
    return (String) host.get(url);
  }

  private int port(Object url) {
    return (int) port.get(url);
  }

  private String path(Object url) {
    return (String) pathAndQuery.get(url);
  }
}
