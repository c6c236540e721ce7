package dev.fusebox.tests.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A plain HTTP client of the API, as a script would be. */
record Api(String url, String token) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** In the body, single quotes stand for double ones. */
  HttpResponse<String> send(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Authorization", "Bearer " + token)
            .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  JsonNode json(String method, String path, String body, int status) {
    HttpResponse<String> response = send(method, path, body);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    return status == 204 ? Json.mapper().nullNode() : Json.read(response.body(), JsonNode.class);
  }

  JsonNode get(String path) {
    return json("GET", path, "", 200);
  }

  JsonNode target(String method) {
    return get("/api/targets?target=*Service%23" + method).get(0);
  }

  /** Posts a fault on a method of the service. */
  JsonNode fault(String method, String fields, int status) {
    return json(
        "POST",
        "/api/faults",
        "{'target': '" + Service.class.getName() + "#" + method + "', " + fields + "}",
        status);
  }
}
