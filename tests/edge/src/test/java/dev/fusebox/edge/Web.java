package dev.fusebox.edge;

import dev.fusebox.harness.Child;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** The application's own client. */
final class Web {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A response, reduced to what the edge decides. Absent headers are empty. */
  record Reply(int status, String outcome, String retryAfter, String body) {}

  private Web() {}

  static Reply send(String method, int port, String path, String... headers)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .timeout(Child.PATIENCE);
    if (headers.length > 0) {
      request.headers(headers);
    }
    HttpResponse<String> response =
        CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    return new Reply(
        response.statusCode(),
        String.join(",", response.headers().allValues("Fusebox-Outcome")),
        response.headers().firstValue("Retry-After").orElse(""),
        response.body());
  }
}
