package dev.fusebox.lab.drill.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Json;
import dev.fusebox.control.text.Names;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.report.PlainText;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Posts a drill's summary to a chat or to any HTTP endpoint. Its URL is a secret, and never shown.
 */
public final class Webhook {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_LISTED = 10;

  private final URI address;
  private final Format format;
  private final @Nullable String secret;

  /** The shape of the message. */
  public enum Format {
    SLACK,
    FEISHU,
    DINGTALK,
    JSON
  }

  /**
   * Checks the URL, and sends nothing yet.
   *
   * @param format null to tell it from the URL's host
   * @param secret the signing secret of a Feishu or DingTalk bot that has one
   */
  public Webhook(String url, @Nullable Format format, @Nullable String secret) {
    this.address = LoadRequest.address(url.strip());
    this.format = format == null ? formatOf(address.getHost()) : format;
    this.secret = secret;
  }

  static Format formatOf(String host) {
    return switch (host.toLowerCase(Locale.ROOT)) {
      case "hooks.slack.com" -> Format.SLACK;
      case "open.feishu.cn", "open.larksuite.com" -> Format.FEISHU;
      case "oapi.dingtalk.com" -> Format.DINGTALK;
      default -> Format.JSON;
    };
  }

  /** Sends the summary once. An {@link IOException} says why it was not taken. */
  public void post(DrillResult result) throws IOException, InterruptedException {
    Instant now = Instant.now();
    HttpRequest request =
        HttpRequest.newBuilder(signedAddress(now))
            .timeout(TIMEOUT)
            .version(HttpClient.Version.HTTP_1_1)
            .header("Content-Type", "application/json; charset=utf-8")
            .header("User-Agent", "fusebox")
            .POST(HttpRequest.BodyPublishers.ofString(Json.write(message(result, now))))
            .build();
    HttpResponse<String> response;
    try {
      response =
          HttpClient.newHttpClient()
              .sendAsync(request, HttpResponse.BodyHandlers.ofString())
              .get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new IOException(address.getHost() + " could not be reached or did not answer", e);
    }
    if (response.statusCode() / 100 != 2) {
      throw new IOException(address.getHost() + " answered with status " + response.statusCode());
    }
    if (format == Format.FEISHU || format == Format.DINGTALK) {
      requireNoErrorCode(Json.mapper().readTree(response.body()));
    }
  }

  /** Feishu and DingTalk answer 200 to a message that they refuse. */
  private void requireNoErrorCode(JsonNode reply) throws IOException {
    boolean feishu = format == Format.FEISHU;
    if (reply.path(feishu ? "code" : "errcode").asLong() != 0) {
      String why = reply.path(feishu ? "msg" : "errmsg").asText();
      throw new IOException(address.getHost() + " refused the message: " + Names.quote(why));
    }
  }

  private Map<String, Object> message(DrillResult result, Instant now) {
    String text = summary(result);
    Map<String, Object> message = new LinkedHashMap<>();
    switch (format) {
      case SLACK -> {
        message.put("text", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
        message.put("mrkdwn", false);
      }
      case FEISHU -> {
        message.put("msg_type", "text");
        // Feishu reads <at> tags in plain text, and has no escape for them.
        message.put("content", Map.of("text", text.replace('<', '‹')));
        if (secret != null) {
          message.put("timestamp", Long.toString(now.getEpochSecond()));
          message.put("sign", sign(now.getEpochSecond() + "\n" + secret, ""));
        }
      }
      case DINGTALK -> {
        message.put("msgtype", "text");
        message.put("text", Map.of("content", text));
      }
      case JSON -> {
        message.put("version", result.version());
        message.put("kind", result.kind());
        message.put("name", result.name());
        message.put("verdict", result.verdict());
        message.put("conclusion", result.conclusion());
        message.put("startedAt", result.startedAt());
        message.put("criteria", result.criteria());
        message.put("measurements", result.measurements());
        message.put("text", text);
      }
    }
    return message;
  }

  private URI signedAddress(Instant now) {
    if (format != Format.DINGTALK || secret == null) {
      return address;
    }
    String sign = URLEncoder.encode(sign(secret, now.toEpochMilli() + "\n" + secret), UTF_8);
    String joint = address.getRawQuery() == null ? "?" : "&";
    return URI.create(address + joint + "timestamp=" + now.toEpochMilli() + "&sign=" + sign);
  }

  private static String summary(DrillResult result) {
    List<String> lines = new ArrayList<>();
    lines.add("Fusebox: " + result.verdict().label() + ": " + result.name());
    lines.add(result.conclusion());
    result.criteria(Criterion.Status.FAILED).stream()
        .limit(MAX_LISTED)
        .forEach(c -> lines.add("- " + c.text() + ": " + c.measured() + ". " + c.cause()));
    result.measurements().stream()
        .limit(MAX_LISTED)
        .forEach(m -> lines.add(m.label() + ": " + m.text()));
    return lines.stream().map(PlainText::line).collect(joining("\n"));
  }

  private static String sign(String key, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
      return Base64.getEncoder().encodeToString(mac.doFinal(text.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JVM has HmacSHA256", e);
    }
  }
}
