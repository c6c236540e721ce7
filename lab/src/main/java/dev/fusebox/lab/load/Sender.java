package dev.fusebox.lab.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.lab.load.http.Client;
import dev.fusebox.lab.load.http.Exchange;
import dev.fusebox.lab.load.http.Request;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends one kind of request, to each of its URLs in turn. Only the pacing thread uses it. */
final class Sender {
  private final Client client;
  private final LoadRequest request;
  private final List<Template> urls;
  private final Map<String, Template> headers = new LinkedHashMap<>();
  private final @Nullable Template body;

  /** Whether no placeholder makes one request to a URL differ from the next. */
  private final boolean constant;

  private final Map<Integer, Request> encodedByUrl = new HashMap<>();
  private long count;

  Sender(Client client, LoadRequest request) {
    this(client, request, 0);
  }

  /** Starts as if {@code count} requests had been sent already. */
  Sender(Client client, LoadRequest request, long count) {
    this.count = count;
    this.client = client;
    this.request = request;
    this.urls = request.urls().stream().map(Template::parse).toList();
    this.body = request.body() == null ? null : Template.parse(request.body());
    request.headers().forEach((name, value) -> headers.put(name, Template.parse(value)));
    this.constant =
        urls.stream().allMatch(Template::isConstant)
            && headers.values().stream().allMatch(Template::isConstant)
            && (body == null || body.isConstant());
  }

  void send(long index, long due, long lag, Duration timeout, Load.Listener listener) {
    long number = count++;
    int url = (int) (number % urls.size());
    listener.sent(request, lag);
    var report = new Report(request, index, url, due, lag, listener);
    Request encoded;
    try {
      encoded =
          constant
              ? encodedByUrl.computeIfAbsent(url, key -> encode(key, number))
              : encode(url, number);
    } catch (RuntimeException e) {
      report.failed(e);
      return;
    }
    client.send(new Exchange(encoded, timeout, LoadResult.MAX_BODY, report));
  }

  private Request encode(int url, long number) {
    URI address = URI.create(urls.get(url).fill(number));
    String text = body == null ? "" : body.fill(number);
    // The request's own headers come last, and so replace these.
    Map<String, String> fields = new LinkedHashMap<>(Map.of("User-Agent", "fusebox"));
    if (body != null) {
      fields.put("Content-Type", contentType(text));
    }
    if (address.getUserInfo() != null) {
      byte[] credentials = address.getUserInfo().getBytes(UTF_8);
      fields.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
    headers.forEach((name, value) -> fields.put(name, value.fill(number)));
    return new Request(request.method(), address, fields, text.getBytes(UTF_8));
  }

  private static String contentType(String body) {
    String start = body.stripLeading();
    return start.startsWith("{") || start.startsWith("[")
        ? "application/json"
        : "application/x-www-form-urlencoded";
  }

  /** Hands the end of one exchange to the listener as a {@link LoadResult}. */
  private record Report(
      LoadRequest request, long index, int url, long due, long lag, Load.Listener listener)
      implements Exchange.Listener {

    @Override
    public void answered(int status, Function<String, @Nullable String> headers, String body) {
      finish(status, headers, body, null);
    }

    @Override
    public void failed(Throwable cause) {
      finish(0, name -> null, "", TransportFailure.of(cause));
    }

    private void finish(
        int status,
        Function<String, @Nullable String> headers,
        String body,
        @Nullable TransportFailure failure) {
      long latency = System.nanoTime() - due;
      listener.answered(
          new LoadResult(request, index, url, latency, lag, status, headers, body, failure));
    }
  }
}
