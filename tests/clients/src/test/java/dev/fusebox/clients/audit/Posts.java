package dev.fusebox.clients.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.Map;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.entity.StringEntity;
import org.apache.http.impl.client.HttpClientBuilder;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;

/** A POST through each HTTP client, none of which has a timeout or retries by itself. */
final class Posts {
  private Posts() {}

  /** Sends a body with one header, and gives the status. */
  interface Post {
    int send(String url, String header, String value, String body) throws Exception;
  }

  static Map<String, Post> all() {
    var jdk = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    var okHttp = new OkHttpClient.Builder().retryOnConnectionFailure(false).build();
    var apache4 = HttpClientBuilder.create().disableAutomaticRetries().build();
    var apache5 = HttpClients.custom().disableAutomaticRetries().build();
    var netty = reactor.netty.http.client.HttpClient.create().disableRetry(true);
    Map<String, Post> posts = new LinkedHashMap<>();
    posts.put(
        "jdk",
        (url, header, value, body) ->
            jdk.send(
                    HttpRequest.newBuilder(URI.create(url))
                        .header(header, value)
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                    HttpResponse.BodyHandlers.discarding())
                .statusCode());
    posts.put("connection", Posts::streamed);
    posts.put(
        "okhttp",
        (url, header, value, body) -> {
          var request =
              new Request.Builder()
                  .url(url)
                  .header(header, value)
                  .post(RequestBody.create(body.getBytes(UTF_8)));
          try (var response = okHttp.newCall(request.build()).execute()) {
            return response.code();
          }
        });
    posts.put(
        "apache4",
        (url, header, value, body) ->
            apache4.execute(
                RequestBuilder.post(url)
                    .setHeader(header, value)
                    .setEntity(new StringEntity(body))
                    .build(),
                response -> response.getStatusLine().getStatusCode()));
    posts.put(
        "apache5",
        (url, header, value, body) ->
            apache5.execute(
                ClassicRequestBuilder.post(url).setHeader(header, value).setEntity(body).build(),
                response -> response.getCode()));
    posts.put(
        "netty",
        (url, header, value, body) ->
            netty
                .headers(headers -> headers.set(header, value))
                .post()
                .uri(url)
                .send(ByteBufFlux.fromString(Mono.just(body)))
                .responseSingle(
                    (response, bytes) -> bytes.then(Mono.just(response.status().code())))
                .block());
    return posts;
  }

  /** A streamed body is written outside the methods that the agent hooks. */
  private static int streamed(String url, String header, String value, String body)
      throws IOException {
    var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    connection.setRequestProperty(header, value);
    connection.setDoOutput(true);
    connection.setFixedLengthStreamingMode(body.length());
    try (OutputStream out = connection.getOutputStream()) {
      out.write(body.getBytes(UTF_8));
    }
    int status = connection.getResponseCode();
    connection.disconnect();
    return status;
  }
}
