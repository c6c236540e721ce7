package dev.fusebox.integrations.client.urlconnection;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.body.BlockingBody;
import dev.fusebox.integrations.client.body.BodyHead;
import dev.fusebox.integrations.hook.Internals;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.VarHandle;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** Puts a call's fault and timeout on the stream from which a connection reads its body. */
final class ResponseBodies {
  private final Class<?> metered = Class.forName("sun.net.www.MeteredStream");
  private final VarHandle socket;
  private final VarHandle input;
  private final VarHandle beneath;
  private final ResponseHeaders responseHeaders;

  ResponseBodies(Internals internals) throws ReflectiveOperationException {
    Class<?> network = Class.forName("sun.net.NetworkClient");
    socket = internals.field(network, "serverSocket");
    input = internals.field(network, "serverInput");
    beneath = internals.field(FilterInputStream.class, "in");
    responseHeaders = new ResponseHeaders(internals);
  }

  /** Call it when the {@code sun.net.www} client has read the head. */
  void watch(ClientCall call, String method, int status, Object headers, Object httpClient) {
    BodyHead head = BodyHead.of(method, status, name -> responseHeaders.find(headers, name));
    InputStream body = (InputStream) input.get(httpClient);
    Socket connection = (Socket) socket.get(httpClient);
    // To answer a challenge, the client reads the body in a way that depends on the stream's class.
    if (head.length() == 0 || connection == null || status == 401 || status == 407) {
      return;
    }
    // Beneath the stream that counts the bytes, since JDKs differ in what it makes of too few.
    boolean counted = metered.isInstance(body);
    InputStream source = counted ? (InputStream) beneath.get((FilterInputStream) body) : body;
    InputStream watched =
        new BlockingBody(call, head, source) {
          @Override
          protected boolean isAborted() {
            return !head.chunked() && connection.isClosed();
          }

          @Override
          protected @Nullable IOException brokenOff(long given) {
            return head.chunked() ? new IOException("Premature EOF") : null;
          }

          /** The stream of chunks knows whether it has lent its connection to another request. */
          @Override
          protected void dropConnection() throws IOException {
            if (head.chunked()) {
              source.close();
            } else {
              ClientInternals.closeAtOnce(connection);
            }
          }
        };
    if (counted) {
      beneath.set((FilterInputStream) body, watched);
    } else {
      input.set(httpClient, watched);
    }
  }
}
