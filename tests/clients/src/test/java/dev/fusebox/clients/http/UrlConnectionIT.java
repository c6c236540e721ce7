package dev.fusebox.clients.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.WebServer;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.TestCertificate;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class UrlConnectionIT implements HttpSuite, DeadlineSuite {
  private static final SSLSocketFactory TLS = TestCertificate.sslContext().getSocketFactory();

  @Override
  public HttpSubject open(boolean tls, Duration timeout) {
    return new HttpSubject(
        new WebServer(tls, false), uri -> answer(connect(uri, timeout)), () -> {});
  }

  /** The connection wraps an unchecked exception when it throws it for the second time. */
  @Override
  public void assertNamedError(Throwable thrown) {
    assertThat(thrown).hasCauseInstanceOf(OutOfStock.class);
  }

  private static HttpURLConnection connect(URI uri, Duration timeout) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
    connection.setReadTimeout((int) timeout.toMillis());
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(TLS);
    }
    return connection;
  }

  private static String answer(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    try (InputStream body =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      return status + " " + new String(body.readAllBytes(), UTF_8);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStatusKeepsAPostFromTheServer(boolean streamed) throws Exception {
    try (WebServer server = new WebServer(false, false)) {
      HttpURLConnection connection = connect(server.uri("/orders"), PATIENT);
      connection.setDoOutput(true);
      if (streamed) {
        connection.setChunkedStreamingMode(0);
      }

      String answer =
          Agent.under(
              FaultSpec.on(server.target()).method("POST").status(409).body("taken"),
              () -> {
                try (OutputStream body = connection.getOutputStream()) {
                  body.write(new byte[10_000]);
                }
                return answer(connection);
              });

      assertThat(answer).isEqualTo("409 taken");
      assertThat(answer(connect(server.uri("/orders"), PATIENT))).isEqualTo("200 fine");
      assertThat(server.received()).isEqualTo(1);
    }
  }
}
