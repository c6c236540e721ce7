package com.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A plain HTTP client for another service. It has no timeout, retry or limit of its own. */
final class Service {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI base;

  Service(URI base) {
    this.base = base;
  }

  /** The number that {@code GET /collection/id} answers. */
  int get(String collection, String id) throws IOException, InterruptedException {
    return send("GET", collection, id);
  }

  /** The number that {@code POST /collection/id} answers. */
  int post(String collection, String id) throws IOException, InterruptedException {
    return send("POST", collection, id);
  }

  private int send(String method, String collection, String id)
      throws IOException, InterruptedException {
    URI uri = base.resolve("/" + collection + "/" + URLEncoder.encode(id, UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(uri).method(method, HttpRequest.BodyPublishers.noBody()).build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(collection + " answered " + response.statusCode());
    }
    return Integer.parseInt(response.body());
  }
}
