package dev.fusebox.tests.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.fusebox.harness.TestCertificate;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.load.LoadResult;
import dev.fusebox.lab.load.SingleRequests;
import dev.fusebox.lab.load.TransportFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The load generator's client against a server with TLS, which echoes each request's body. */
class HttpsLoadIT {
  private final Set<InetSocketAddress> connections = ConcurrentHashMap.newKeySet();
  private final HttpsServer server =
      HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  HttpsLoadIT() throws IOException {
    server.setHttpsConfigurator(new HttpsConfigurator(TestCertificate.sslContext()));
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            connections.add(exchange.getRemoteAddress());
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body);
          }
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private LoadResult post(SingleRequests client, String body) {
    List<String> urls = List.of("https://localhost:" + server.getAddress().getPort());
    LoadRequest request = new LoadRequest("post", "POST", urls, Map.of(), body, 1);
    return client.send(request, 0, Duration.ofSeconds(60)).join();
  }

  @Test
  void aServerInTheTrustStoreGetsRequestsOverConnectionsThatAreUsedAgain() {
    Properties before = (Properties) System.getProperties().clone();
    System.setProperty("javax.net.ssl.trustStore", TestCertificate.keyStore().toString());
    System.setProperty("javax.net.ssl.trustStorePassword", TestCertificate.PASSWORD);
    try (SingleRequests client = new SingleRequests()) {
      for (int size = 1; size < LoadResult.MAX_BODY; size *= 3) {
        assertThat(post(client, "x".repeat(size)).body()).hasSize(size);
      }
      assertThat(connections).hasSizeLessThan(11);
    } finally {
      System.setProperties(before);
    }
  }

  @Test
  void aServerThatIsNotTrustedGetsNone() {
    try (SingleRequests client = new SingleRequests()) {
      assertThat(post(client, "secret").failure()).isEqualTo(TransportFailure.TLS);
      assertThat(connections).isEmpty();
    }
  }
}
