package dev.fusebox.integrations.client.urlconnection;

import static java.lang.invoke.MethodType.methodType;

import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.hook.Internals;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.net.HttpURLConnection;
import java.net.URLConnection;

/** The private fields in which a connection keeps its response or its failure. */
final class ResponseFields {
  private final VarHandle connected;
  private final VarHandle status;
  private final VarHandle headers;
  private final VarHandle body;
  private final VarHandle errorBody;
  private final VarHandle failure;
  private final MethodHandle disconnect;
  private final MethodHandle clearHeaders;
  private final MethodHandle parseHeaders;
  private final ResponseHeaders responseHeaders;

  ResponseFields(Internals internals) throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.net.www.protocol.http.HttpURLConnection");
    connected = internals.field(URLConnection.class, "connected");
    status = internals.field(HttpURLConnection.class, "responseCode");
    headers = internals.field(type, "responses");
    body = internals.field(type, "inputStream");
    errorBody = internals.field(type, "errorStream");
    failure = internals.field(type, "rememberedException");
    disconnect =
        internals.lookupIn(type).findVirtual(type, "disconnectInternal", methodType(void.class));
    responseHeaders = new ResponseHeaders(internals);
    Class<?> headersType = headers.varType();
    var lookup = internals.lookupIn(headersType);
    clearHeaders = lookup.findVirtual(headersType, "reset", methodType(void.class));
    parseHeaders =
        lookup.findVirtual(headersType, "parseHeader", methodType(void.class, InputStream.class));
  }

  /** Whether the connection has not connected, and has neither a response nor a failure. */
  boolean isUnused(HttpURLConnection connection) {
    return !(boolean) connected.get(connection)
        && body.get(connection) == null
        && failure.get(connection) == null;
  }

  /** The status of the response; -1 if there is none. */
  int status(HttpURLConnection connection) {
    return (int) status.get(connection);
  }

  ResponseHead head(int code, HttpURLConnection connection) {
    return responseHeaders.head(code, (Object) headers.get(connection));
  }

  /** Closes the socket and forgets the result, so that the next step sends the request again. */
  void reset(HttpURLConnection connection) throws Throwable {
    failure.set(connection, (Exception) null);
    errorBody.set(connection, (InputStream) null);
    clearHeaders.invoke(headers.get(connection));
    disconnect.invoke(connection);
  }

  /** Makes each later attempt to read the response throw. */
  void remember(HttpURLConnection connection, Exception thrown) {
    failure.set(connection, thrown);
  }

  /** Leaves the connection as if it had read this reply. */
  void answer(HttpURLConnection connection, InjectedReply reply) throws Throwable {
    parseHeaders.invoke(
        headers.get(connection), new ByteArrayInputStream(ClientInternals.head(reply)));
    body.set(connection, new ByteArrayInputStream(reply.body()));
    connected.set(connection, true);
    int code = connection.getResponseCode();
    String url = connection.getURL().toString();
    if (code == 404 || code == 410) {
      remember(connection, new FileNotFoundException(url));
    } else if (code >= 400) {
      remember(
          connection,
          new IOException("Server returned HTTP response code: " + code + " for URL: " + url));
    }
  }
}
