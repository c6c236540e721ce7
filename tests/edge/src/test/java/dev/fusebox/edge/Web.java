package dev.fusebox.edge;

import dev.fusebox.harness.Child;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** The application's own client. */
final class Web {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A response, reduced to what the edge decides. Absent headers are empty. */
  record Reply(int status, String outcome, String retryAfter, String body) {}

  /** How many requests have been sent. */
  static final AtomicLong SENT = new AtomicLong();

  private Web() {}

  static Reply send(String method, int port, String path, String... headers)
      throws IOException, InterruptedException {
    return reply(exchange(method, port, path, headers));
  }

  static HttpResponse<String> exchange(String method, int port, String path, String... headers)
      throws IOException, InterruptedException {
    return CLIENT.send(request(method, port, path, headers), HttpResponse.BodyHandlers.ofString());
  }

  static CompletableFuture<Reply> sendLater(
      String method, int port, String path, String... headers) {
    return CLIENT
        .sendAsync(request(method, port, path, headers), HttpResponse.BodyHandlers.ofString())
        .thenApply(Web::reply);
  }

  private static HttpRequest request(String method, int port, String path, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .timeout(Child.PATIENCE);
    if (headers.length > 0) {
      request.headers(headers);
    }
    SENT.incrementAndGet();
    return request.build();
  }

  private static Reply reply(HttpResponse<String> response) {
    return new Reply(
        response.statusCode(),
        String.join(",", response.headers().allValues("Fusebox-Outcome")),
        response.headers().firstValue("Retry-After").orElse(""),
        response.body());
  }
}
