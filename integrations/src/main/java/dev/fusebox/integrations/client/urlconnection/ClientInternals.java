package dev.fusebox.integrations.client.urlconnection;

import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.hook.Internals;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URLConnection;

/** The private parts of a connection, and of the {@code sun.net.www} client beneath it. */
final class ClientInternals {
  private final VarHandle connected;
  private final VarHandle client;
  private final VarHandle socket;
  private final VarHandle output;
  private final VarHandle input;
  private final VarHandle requestHeaders;
  private final MethodHandle headerAt;
  private final MethodHandle setHeader;
  private final ResponseHeaders responseHeaders;

  ClientInternals(Internals internals) throws ReflectiveOperationException {
    Class<?> network = Class.forName("sun.net.NetworkClient");
    Class<?> headers = Class.forName("sun.net.www.MessageHeader");
    connected = internals.field(URLConnection.class, "connected");
    Class<?> http = Class.forName("sun.net.www.protocol.http.HttpURLConnection");
    client = internals.field(http, "http");
    requestHeaders = internals.field(http, "requests");
    responseHeaders = new ResponseHeaders(internals);
    setHeader =
        internals
            .lookupIn(headers)
            .findVirtual(headers, "set", methodType(void.class, String.class, String.class));
    socket = internals.field(network, "serverSocket");
    output = internals.field(network, "serverOutput");
    input = internals.field(network, "serverInput");
    headerAt =
        internals
            .lookupIn(headers)
            .findVirtual(headers, "getValue", methodType(String.class, int.class))
            .asType(methodType(String.class, Object.class, int.class));
  }

  boolean isConnected(HttpURLConnection connection) {
    return (boolean) connected.get(connection);
  }

  /** Sets a header of the request, which the public method refuses once a connect has begun. */
  void setHeader(HttpURLConnection connection, String name, String value) {
    try {
      setHeader.invoke(requestHeaders.get(connection), name, value);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** Makes whatever the connection writes go nowhere. */
  void discardOutput(HttpURLConnection connection) {
    output.set((Object) client.get(connection), new PrintStream(OutputStream.nullOutputStream()));
  }

  /** Makes the client read this reply. Its socket is closed, and the reply says so. */
  void supplyInput(Object httpClient, InjectedReply reply) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(head(reply));
    bytes.writeBytes(reply.body());
    input.set(httpClient, new ByteArrayInputStream(bytes.toByteArray()));
    closeAtOnce((Socket) socket.get(httpClient));
  }

  /** Closing TLS reads from the socket for as long as its timeout, if it has one. */
  static void closeAtOnce(Socket socket) throws IOException {
    if (!socket.isClosed()) {
      socket.setSoTimeout(0);
      socket.close();
    }
  }

  /** The status line and the headers of a reply, as a server would send them. */
  static byte[] head(InjectedReply reply) {
    StringBuilder head = new StringBuilder("HTTP/1.1 " + reply.status() + " " + reply.reason());
    reply.headers().forEach((name, value) -> head.append("\r\n" + name + ": " + value));
    head.append("\r\nConnection: close\r\n\r\n");
    return head.toString().getBytes(ISO_8859_1);
  }

  ResponseHead responseHead(Object headers) throws Throwable {
    return responseHeaders.head(status(headers), headers);
  }

  /** The code in the status line of a response's headers; 0 if it has none. */
  int status(Object headers) throws Throwable {
    String line = (String) headerAt.invokeExact(headers, 0);
    int from = line == null ? 0 : line.indexOf(' ') + 1;
    if (line == null || from + 3 > line.length() || !Character.isDigit(line.charAt(from))) {
      return 0;
    }
    return Integer.parseInt(line, from, from + 3, 10);
  }
}
