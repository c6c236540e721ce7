package dev.fusebox.lab.load;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One kind of request. URLs, header values and the body may hold {@link Template} placeholders.
 * Neither {@link #toString} nor an error message shows a header's value, the body, a query string
 * or a URL's credentials.
 *
 * @param urls used in turn, one for each instance that takes the load
 * @param weight its share of the load, against the weights of the other requests
 */
public record LoadRequest(
    String name,
    String method,
    List<String> urls,
    Map<String, String> headers,
    @Nullable String body,
    int weight) {

  private static final int MAX_WEIGHT = 1_000_000;
  private static final Pattern TOKEN = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]+");

  /** Refuses what could not be sent as it is written. */
  public LoadRequest {
    if (!method.matches("[A-Za-z]+(-[A-Za-z]+)*")) {
      throw new IllegalArgumentException("the HTTP method must be one word, such as GET or POST");
    }
    if (urls.isEmpty()) {
      throw new IllegalArgumentException("a request needs a URL");
    }
    if (weight < 1 || weight > MAX_WEIGHT) {
      throw new IllegalArgumentException("a weight must be from 1 to " + MAX_WEIGHT);
    }
    urls.forEach(url -> address(Template.parse(url).fill(0)));
    headers.forEach(LoadRequest::checkHeader);
    if (body != null) {
      Template.parse(body);
    }
    urls = List.copyOf(urls);
    headers = Collections.unmodifiableMap(new LinkedHashMap<>(headers));
  }

  /** A plain GET. */
  public static LoadRequest get(String url) {
    return new LoadRequest("request", "GET", List.of(url), Map.of(), null, 1);
  }

  /** The method as it was typed; if none was, GET, or POST for a request with a body. */
  public static String method(@Nullable String typed, @Nullable String body) {
    if (typed == null || typed.isBlank()) {
      return body == null ? "GET" : "POST";
    }
    return typed.strip().toUpperCase(Locale.ROOT);
  }

  /** Adds a header. One that is there already gets both values, joined as HTTP joins them. */
  public static void addHeader(Map<String, String> headers, String name, String value) {
    String joint = name.strip().equalsIgnoreCase("Cookie") ? "; " : ", ";
    headers.merge(name.strip(), value.strip(), (first, second) -> first + joint + second);
  }

  /** The method and addresses, fit for a report. */
  @Override
  public String toString() {
    return method
        + " "
        + String.join(", ", urls.stream().map(LoadRequest::withoutSecrets).toList());
  }

  /** Reads an HTTP URL. A complaint never quotes it. */
  public static URI address(String url) {
    URI uri;
    try {
      uri = new URI(url);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(
          "the URL is not valid: " + e.getReason() + " at character " + (e.getIndex() + 1));
    }
    boolean http =
        "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
    if (!http || uri.getHost() == null || uri.getPort() > 65_535) {
      throw new IllegalArgumentException(
          "the URL needs http:// or https:// and a host, as in http://localhost:8080/orders");
    }
    return uri;
  }

  /** The URL without its credentials, query string and fragment. */
  public static String withoutSecrets(String url) {
    return url.replaceFirst("[?#].*", "?…").replaceFirst("//[^/]*@", "//");
  }

  private static void checkHeader(String name, String value) {
    if (!TOKEN.matcher(name).matches()) {
      throw new IllegalArgumentException("a header's name must be one word, such as Accept");
    }
    if (value.chars().anyMatch(c -> (c < ' ' && c != '\t') || c > 0xFF)) {
      throw new IllegalArgumentException(
          "the header " + name + " holds a line break or a character that HTTP does not allow");
    }
    Template.parse(value);
  }
}
