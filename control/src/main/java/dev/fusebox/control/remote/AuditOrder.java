package dev.fusebox.control.remote;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Asks a dashboard to audit some requests.
 *
 * @param patience how long a hung call may hold a request; null for the default
 */
public record AuditOrder(List<Request> requests, @Nullable Duration patience) {
  public AuditOrder {
    if (requests == null || requests.isEmpty() || requests.stream().anyMatch(Objects::isNull)) {
      throw new IllegalArgumentException(
          "requests must list at least one request, each with a url");
    }
  }

  /** One request. Only the URL must be given. */
  public record Request(
      String url,
      @Nullable String method,
      @Nullable Map<String, String> headers,
      @Nullable String body) {
    public Request {
      if (url == null || url.isBlank()) {
        throw new IllegalArgumentException("a request has no url");
      }
      if (headers != null && headers.values().stream().anyMatch(Objects::isNull)) {
        throw new IllegalArgumentException("a header has no value");
      }
    }
  }
}
