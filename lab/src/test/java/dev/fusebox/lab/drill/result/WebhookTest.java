package dev.fusebox.lab.drill.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.fusebox.control.Json;
import dev.fusebox.lab.drill.simulation.Flaw;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookTest {
  private static final DrillResult RESULT =
      ReportsTest.named("<!channel> drill", ReportsTest.fallbackDrill(Flaw.SLOW_FALLBACK));

  private HttpServer server;
  private volatile JsonNode received;
  private volatile String query;
  private volatile int status = 200;
  private volatile String reply = "{}";

  @BeforeEach
  void listen() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            received = Json.mapper().readTree(exchange.getRequestBody().readAllBytes());
            query = exchange.getRequestURI().getRawQuery();
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(reply.getBytes(UTF_8));
          }
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void post(Webhook.Format format, String secret) throws Exception {
    new Webhook(
            "http://127.0.0.1:" + server.getAddress().getPort() + "/hook?token=s3cret",
            format,
            secret)
        .post(RESULT);
  }

  @ParameterizedTest
  @CsvSource({
    "SLACK, /text, &lt;!channel&gt;",
    "FEISHU, /content/text, ‹!channel>",
    "DINGTALK, /text/content, <!channel>",
    "JSON, /text, <!channel>"
  })
  void eachServiceGetsTheSummaryAsTextInItsOwnShape(
      Webhook.Format format, String pointer, String name) throws Exception {
    post(format, null);
    assertThat(received.at(pointer).asText())
        .startsWith("Fusebox: Failed: " + name)
        .contains("Answers come within 200 ms");
    assertThat(received.toString()).doesNotContain("s3cret");
  }

  @ParameterizedTest
  @CsvSource({
    "hooks.slack.com, SLACK",
    "open.feishu.cn, FEISHU",
    "oapi.dingtalk.com, DINGTALK",
    "ci.example, JSON"
  })
  void theHostTellsTheFormat(String host, Webhook.Format format) {
    assertThat(Webhook.formatOf(host)).isEqualTo(format);
  }

  @Test
  void botsWithASecretGetASignature() throws Exception {
    post(Webhook.Format.FEISHU, "key");
    assertThat(received.get("sign").asText())
        .isEqualTo(hmac(received.get("timestamp").asText() + "\nkey", ""));

    post(Webhook.Format.DINGTALK, "key");
    Matcher signed = Pattern.compile("token=s3cret&timestamp=(\\d{13})&sign=(.+)").matcher(query);
    assertThat(signed.matches()).isTrue();
    assertThat(URLDecoder.decode(signed.group(2), UTF_8))
        .isEqualTo(hmac("key", signed.group(1) + "\nkey"));
  }

  @Test
  void aRefusalIsReportedWithoutTheUrlEvenIfItComesAs200() {
    reply = "{\"errcode\": 310000, \"errmsg\": \"keywords not in content\"}";
    assertThatThrownBy(() -> post(Webhook.Format.DINGTALK, null))
        .hasMessageContaining("keywords not in content");
    status = 404;
    assertThatThrownBy(() -> post(Webhook.Format.SLACK, null))
        .hasMessage("127.0.0.1 answered with status 404");
  }

  private static String hmac(String key, String text) throws Exception {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
    return Base64.getEncoder().encodeToString(mac.doFinal(text.getBytes(UTF_8)));
  }
}
