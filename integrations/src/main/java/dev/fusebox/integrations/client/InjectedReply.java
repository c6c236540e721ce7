package dev.fusebox.integrations.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.guard.fallback.FixedAnswer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The HTTP response that a fault or a fallback gives in the server's place. */
public final class InjectedReply {
  private final int status;
  private final String text;
  private final byte[] body;
  private final int length;
  private @Nullable FixedAnswer fixed;

  public InjectedReply(Injection injection, String method) {
    this(injection.status(), injection.body(), method);
  }

  public InjectedReply(FixedAnswer answer, String method) {
    this(answer.status(), answer.body(), method);
    fixed = answer;
  }

  public InjectedReply(int status, String content, String method) {
    this.status = status;
    text = status == 204 || status == 304 ? "" : content;
    byte[] bytes = text.getBytes(UTF_8);
    length = bytes.length;
    body = method.equalsIgnoreCase("HEAD") ? new byte[0] : bytes;
  }

  public int status() {
    return status;
  }

  public byte[] body() {
    return body.clone();
  }

  /** JSON if the body looks like it, so that a client's decoder takes it; else plain text. */
  public String contentType() {
    if (fixed != null) {
      return fixed.contentType();
    }
    String start = text.stripLeading();
    return start.startsWith("{") || start.startsWith("[")
        ? "application/json"
        : "text/plain; charset=utf-8";
  }

  public Map<String, String> headers() {
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("Content-Type", contentType());
    headers.put("Content-Length", Integer.toString(length));
    // Otherwise a client's cache could go on serving it after the fault has ended.
    headers.put("Cache-Control", "no-store");
    if (fixed != null) {
      headers.put("Fusebox-Outcome", "degraded");
    }
    return headers;
  }

  /** The reason phrase, which HTTP lets be empty. */
  public String reason() {
    return switch (status) {
      case 200 -> "OK";
      case 400 -> "Bad Request";
      case 401 -> "Unauthorized";
      case 403 -> "Forbidden";
      case 404 -> "Not Found";
      case 408 -> "Request Timeout";
      case 409 -> "Conflict";
      case 429 -> "Too Many Requests";
      case 500 -> "Internal Server Error";
      case 502 -> "Bad Gateway";
      case 503 -> "Service Unavailable";
      case 504 -> "Gateway Timeout";
      default -> "";
    };
  }
}
