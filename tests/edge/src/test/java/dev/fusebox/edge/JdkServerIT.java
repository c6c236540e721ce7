package dev.fusebox.edge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.fusebox.Fusebox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class JdkServerIT extends EdgeSuite {
  @Override
  Server start() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          byte[] body = Work.perform(exchange.getRequestURI().getPath()).getBytes(UTF_8);
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    return new Server(server.getAddress().getPort(), () -> server.stop(0));
  }

  @Test
  void outsideARequestTheAgentIsActiveAndNothingIsDegraded() {
    assertThat(Work.perform("degraded")).isEqualTo("spare false");
    assertThat(Fusebox.isActive()).isTrue();
  }
}
