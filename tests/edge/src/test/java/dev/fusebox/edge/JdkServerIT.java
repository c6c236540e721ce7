package dev.fusebox.edge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fusebox.Fusebox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class JdkServerIT extends EdgeSuite {
  @Override
  Server start() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/nothing/", exchange -> answer(exchange, 404, "no such page"));
    server.createContext(
        "/", exchange -> answer(exchange, 200, Work.perform(exchange.getRequestURI().getPath())));
    server.createContext(
        "/owners/",
        exchange -> {
          String id = exchange.getRequestURI().getPath().substring("/owners/".length());
          try {
            answer(exchange, Owners.status(id), Owners.find(id));
          } catch (IllegalStateException e) {
            answer(exchange, 500, Work.CATCH_ALL);
          }
        });
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    return new Server(server.getAddress().getPort(), () -> server.stop(0));
  }

  private static void answer(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  @Override
  String owners() {
    return "route:GET /owners/*";
  }

  /** This server drops the connection when an exception reaches it. A GET would be sent again. */
  @Override
  int statusOf(String path, String... headers) throws Exception {
    Web.SENT.incrementAndGet();
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      String header = headers.length == 0 ? "" : String.join(": ", headers) + "\r\n";
      socket
          .getOutputStream()
          .write(("GET " + path + " HTTP/1.0\r\n" + header + "\r\n").getBytes(UTF_8));
      String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
      return reply.isEmpty() ? 500 : Integer.parseInt(reply.split(" ", 3)[1]);
    }
  }

  @Test
  void outsideARequestTheAgentIsActiveAndNothingIsDegraded() {
    assertThat(Work.perform("degraded")).isEqualTo("spare false");
    assertThat(Fusebox.isActive()).isTrue();
  }
}
