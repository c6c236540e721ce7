package dev.fusebox.harness;

import dev.fusebox.control.Instance;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.function.UnaryOperator;

/** The sample shop under the agent, with both its services in the same JVM and no traffic. */
public final class SampleShop implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final App app;
  private final String url;

  private SampleShop(App app) {
    this.app = app;
    url = urlOf("shop");
  }

  /** Starts a shop, and waits until it listens. */
  public static SampleShop start() {
    return start(jvm -> jvm);
  }

  /** The same, with changes such as {@code jvm -> jvm.flags("-Dshop.capacity=50")}. */
  public static SampleShop start(UnaryOperator<Jvm> changes) {
    return new SampleShop(changes.apply(Jvm.ofJar(Build.shopJar()).flags("-Dshop.port=0")).start());
  }

  public App app() {
    return app;
  }

  public Instance instance() {
    return app.instance();
  }

  /** The URL of a path such as {@code /points/7}. */
  public String url(String path) {
    return url + path;
  }

  /** Where {@code shop}, {@code points} or {@code inventory} listens. */
  private String urlOf(String service) {
    return app.awaitOutput("^" + service + " listens on (\\S+)").group(1);
  }

  /** The service's own count of the requests that have reached it. */
  public long requestsAt(String service) {
    return Long.parseLong(send("GET", urlOf(service) + "/count").body());
  }

  public HttpResponse<String> get(String path, String... headers) {
    return send("GET", url(path), headers);
  }

  public HttpResponse<String> post(String path) {
    return send("POST", url(path));
  }

  private static HttpResponse<String> send(String method, String url, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .timeout(Child.PATIENCE);
    if (headers.length > 0) {
      request.headers(headers);
    }
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    app.close();
  }
}
