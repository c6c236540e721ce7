package dev.fusebox.lab.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client on the wire, against a server that the test plays byte by byte. */
@Timeout(60)
class SingleRequestsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String OK = "HTTP/1.1 200 OK|Content-Length: 2||ok";

  private final SingleRequests client = new SingleRequests();
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final String host = "localhost:" + server.getLocalPort();

  SingleRequestsTest() throws IOException {}

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.close();
  }

  private CompletableFuture<LoadResult> send(
      String method, String path, Map<String, String> headers, String body) {
    List<String> urls = List.of("http://" + host + path);
    return client.send(new LoadRequest("request", method, urls, headers, body, 1), 0, PATIENCE);
  }

  private CompletableFuture<LoadResult> get() {
    return send("GET", "", Map.of(), null);
  }

  /** Reads up to the end of a request's head. A bar stands for a line break. */
  private static String head(Socket socket) throws IOException {
    InputStream in = socket.getInputStream();
    StringBuilder head = new StringBuilder();
    while (!head.toString().endsWith("\r\n\r\n")) {
      int next = in.read();
      assertThat(next).isNotNegative();
      head.append((char) next);
    }
    return head.toString().replace("\r\n", "|");
  }

  private static void reply(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.replace("|", "\r\n").getBytes(ISO_8859_1));
  }

  @Test
  void aRequestGoesOutAsItWasWritten() throws IOException {
    String token = "t".repeat(20_000);
    var unused =
        send("PATCH", "//a/../%2F;v=é?q=%20+x#f", Map.of("user-agent", token), "{\"a\":1}");

    try (Socket socket = server.accept()) {
      assertThat(head(socket).split("\\|"))
          .containsExactlyInAnyOrder(
              "PATCH //a/../%2F;v=%C3%A9?q=%20+x HTTP/1.1",
              "Host: " + host,
              "User-Agent: " + token,
              "Content-Type: application/json",
              "Content-Length: 7");
      assertThat(socket.getInputStream().readNBytes(7)).asString().isEqualTo("{\"a\":1}");
    }
  }

  @Test
  void aRequestThatAsksToBeChunkedIs() throws IOException {
    var unused = send("POST", "/", Map.of("Transfer-Encoding", "chunked"), "abc");

    try (Socket socket = server.accept()) {
      assertThat(head(socket)).contains("chunked").doesNotContain("Content-Length");
      assertThat(head(socket)).isEqualTo("3|abc|0||");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HTTP/1.1 200 OK|X: y|Content-Length: 2||ok",
        "HTTP/1.1 200 OK|x: y|Transfer-Encoding: chunked||1|o|1|k|0|Trailer: z||",
        "HTTP/1.0 200 OK|X: y||ok",
        "HTTP/1.1 100 Continue||HTTP/1.1 103 Hints|X: no||HTTP/1.1 200|X: y|Content-Length: 2||ok"
      })
  void everyFramingOfAResponseIsRead(String response) throws IOException {
    CompletableFuture<LoadResult> answer = get();
    try (Socket socket = server.accept()) {
      assertThat(head(socket)).startsWith("GET / HTTP/1.1|");
      reply(socket, response);
    }

    assertThat(answer.join().status()).isEqualTo(200);
    assertThat(answer.join().header("X")).isEqualTo("y");
    assertThat(answer.join().body()).isEqualTo("ok");
  }

  @Test
  void theResponseToAHeadRequestHasNoBodyToWaitFor() throws IOException {
    CompletableFuture<LoadResult> answer = send("HEAD", "/", Map.of(), null);
    try (Socket socket = server.accept()) {
      head(socket);
      reply(socket, "HTTP/1.1 200 OK|Content-Length: 100||");

      assertThat(answer.join().status()).isEqualTo(200);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "HTTP/1.1 200 OK|Content-Length: 9||cut", "-ERR unknown command|"})
  void aBrokenResponseIsReportedAndTheRequestIsNotSentAgain(String response) throws IOException {
    CompletableFuture<LoadResult> answer = get();
    try (Socket socket = server.accept()) {
      head(socket);
      reply(socket, response);
    }
    assertThat(answer.join().failure()).isEqualTo(TransportFailure.BROKEN);

    var unused = send("GET", "/next", Map.of(), null);
    try (Socket socket = server.accept()) {
      assertThat(head(socket)).startsWith("GET /next ");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"HTTP/1.1 200 OK|Connection: close|Content-Length: 2||ok", OK + OK})
  void aConnectionThatIsOfNoMoreUseIsClosed(String response) throws IOException {
    CompletableFuture<LoadResult> answer = get();
    try (Socket socket = server.accept()) {
      head(socket);
      reply(socket, response);

      assertThat(answer.join().body()).isEqualTo("ok");
      assertThat(socket.getInputStream().read()).isNegative();
    }
  }

  @Test
  void aRefusalCountsThoughTheBodyHasNotBeenWritten() throws IOException {
    CompletableFuture<LoadResult> answer = send("POST", "/", Map.of(), "x".repeat(20_000_000));
    try (Socket socket = server.accept()) {
      head(socket);
      reply(socket, "HTTP/1.1 413 Too Large|Content-Length: 0||");

      assertThat(answer.join().status()).isEqualTo(413);
    }
  }

  @Test
  void aServerThatDoesNotSpeakTlsFailsTheHandshake() throws IOException {
    CompletableFuture<LoadResult> answer =
        client.send(LoadRequest.get("https://" + host), 0, PATIENCE);
    try (Socket socket = server.accept()) {
      assertThat(socket.getInputStream().read()).as("the type of a handshake record").isEqualTo(22);
      reply(socket, OK);

      assertThat(answer.join().failure()).isEqualTo(TransportFailure.TLS);
    }
  }

  @Test
  void closingEndsTheRequestsThatAreOnTheirWay() throws IOException {
    CompletableFuture<LoadResult> answer = get();
    try (Socket socket = server.accept()) {
      head(socket);
      client.close();

      assertThat(answer.join().failure()).isEqualTo(TransportFailure.BROKEN);
      assertThat(get().join().failure()).isNotNull();
    }
  }
}
