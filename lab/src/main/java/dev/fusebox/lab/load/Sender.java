package dev.fusebox.lab.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/** Sends one kind of request, to each of its URLs in turn. Only the pacing thread uses it. */
final class Sender {
  private final HttpClient client;
  private final LoadRequest request;
  private final List<Template> urls;
  private final List<URI> firstAddresses;
  private final Map<String, Template> headers = new LinkedHashMap<>();
  private final @Nullable Template body;
  private long count;

  Sender(HttpClient client, LoadRequest request) {
    this(client, request, 0);
  }

  /** Starts as if {@code count} requests had been sent already. */
  Sender(HttpClient client, LoadRequest request, long count) {
    this.count = count;
    this.client = client;
    this.request = request;
    this.urls = request.urls().stream().map(Template::parse).toList();
    this.firstAddresses = urls.stream().map(url -> LoadRequest.address(url.fill(0))).toList();
    this.body = request.body() == null ? null : Template.parse(request.body());
    request.headers().forEach((name, value) -> headers.put(name, Template.parse(value)));
  }

  void send(long index, long due, long lag, Duration timeout, Load.Listener listener) {
    long number = count++;
    int url = (int) (number % urls.size());
    listener.sent(request, lag);
    var exchange = new ResponseCollector(request, index, url, due, lag, listener);
    try {
      URI address =
          urls.get(url).isConstant()
              ? firstAddresses.get(url)
              : URI.create(urls.get(url).fill(number));
      var outgoing =
          client
              .newRequest(address)
              .method(request.method())
              .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
              .headers(fields -> addHeaders(fields, address, number));
      if (body != null) {
        String text = body.fill(number);
        outgoing.body(new BytesRequestContent(contentType(text), text.getBytes(UTF_8)));
      }
      outgoing.send(exchange);
    } catch (RuntimeException e) {
      exchange.fail(e);
    }
  }

  private void addHeaders(HttpFields.Mutable fields, URI address, long number) {
    if (address.getUserInfo() != null) {
      String credentials =
          Base64.getEncoder().encodeToString(address.getUserInfo().getBytes(UTF_8));
      fields.put(HttpHeader.AUTHORIZATION, "Basic " + credentials);
    }
    headers.forEach((name, value) -> fields.put(name, value.fill(number)));
  }

  /** Applies only where the request has no Content-Type header of its own. */
  private static String contentType(String body) {
    String start = body.stripLeading();
    return start.startsWith("{") || start.startsWith("[")
        ? "application/json"
        : "application/x-www-form-urlencoded";
  }
}
