package dev.fusebox.control.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Delivery;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.Json;
import dev.fusebox.control.Lease;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.UnreachableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** One agent's HTTP API: sends a request, and turns a problem document back into an exception. */
final class Endpoint {
  private static final int CONNECT_MILLIS = 3_000;

  /** An agent may start its server, or weave classes, before it answers. */
  private static final int READ_MILLIS = 20_000;

  private static final int MAX_ATTEMPTS = 3;
  private static final String SESSION = "/api/session";
  private static final Duration STAMP_REUSE = Duration.ofSeconds(1);
  private static final int MAX_PROBLEM_BYTES = 256 * 1024;

  /**
   * A large fleet's answers all come at once. Parsed all at once, they would leave the compiler no
   * processor, and a new JVM would interpret most of them.
   */
  private static final Semaphore PARSERS =
      new Semaphore(Runtime.getRuntime().availableProcessors());

  private final String url;
  private final String token;
  private final String everyQuery;
  private volatile @Nullable ServerTime serverTime;

  /** The {@link ChangeStamp} of the latest answer; an agent of release 0.1.0 gives none. */
  private record ServerTime(@Nullable String stamp, Lease fresh) {}

  /** The server did not make a change, since its stamp had grown old on the way. */
  private static final class TooLateException extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooLateException(String message) {
      super(message);
    }
  }

  /** {@code everyQuery} is added to the query of each request, unless it is empty. */
  Endpoint(String url, String token, String everyQuery) {
    this.url = url;
    this.token = token;
    this.everyQuery = everyQuery;
  }

  <T> T get(String path, Class<T> type) {
    return send("GET", path, null, type);
  }

  <T> List<T> list(String path, Class<T[]> type) {
    return List.of(get(path, type));
  }

  <T> T send(String method, String path, @Nullable Object request, Class<T> type) {
    byte[] json = send(method, path, request);
    PARSERS.acquireUninterruptibly();
    try {
      return Json.mapper().readValue(json, type);
    } catch (IOException e) {
      throw notAnAgent(e);
    } finally {
      PARSERS.release();
    }
  }

  /** The body of the answer. */
  byte[] send(String method, String path, @Nullable Object request) {
    if (method.equals("GET")) {
      return exchange(method, path, request, null);
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return exchange(method, path, request, stamp());
      } catch (TooLateException notMade) {
        if (attempt == MAX_ATTEMPTS) {
          throw new UnreachableException(String.valueOf(notMade.getMessage()), notMade);
        }
      }
    }
  }

  /**
   * Any answer counts, since an older agent, or a token that can only read, refuses the request.
   */
  Ping ping(Duration timeout) {
    try {
      HttpURLConnection http = open("HEAD", SESSION);
      http.setConnectTimeout((int) timeout.toMillis());
      http.setReadTimeout((int) timeout.toMillis());
      return http.getResponseCode() == 503 ? Ping.STARTING : Ping.ANSWERED;
    } catch (IOException e) {
      return Ping.SILENT;
    }
  }

  private @Nullable String stamp() {
    ServerTime known = serverTime;
    if (known == null || known.fresh.isOver(System.nanoTime())) {
      byte[] unused = exchange("GET", SESSION, null, null);
      known = Objects.requireNonNull(serverTime);
    }
    return known.stamp;
  }

  private byte[] exchange(
      String method, String path, @Nullable Object request, @Nullable String stamp) {
    try {
      HttpURLConnection http = open(method, path);
      if (stamp != null) {
        http.setRequestProperty(ChangeStamp.SENT_AT, stamp);
      }
      if (method.equals("POST")) {
        byte[] json = request == null ? new byte[0] : Json.write(request).getBytes(UTF_8);
        http.setRequestProperty("Content-Type", "application/json");
        // Streaming also keeps the JDK from silently sending a change twice.
        http.setFixedLengthStreamingMode(json.length);
        http.setDoOutput(true);
        try (OutputStream out = http.getOutputStream()) {
          out.write(json);
        }
      }
      int status = http.getResponseCode();
      serverTime =
          new ServerTime(
              http.getHeaderField(ChangeStamp.SERVER_TIME),
              Lease.of(STAMP_REUSE, System.nanoTime()));
      if (status / 100 != 2) {
        throw refusal(http);
      }
      try (InputStream body = http.getInputStream()) {
        return body.readAllBytes();
      }
    } catch (JsonProcessingException e) {
      throw notAnAgent(e);
    } catch (IOException e) {
      String cause = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
      throw new UnreachableException("cannot reach " + url + ": " + cause, e);
    }
  }

  private UnreachableException notAnAgent(IOException cause) {
    return new UnreachableException(
        url + " answered, but not as a Fusebox agent does; if it is one, use the same version here",
        cause);
  }

  private HttpURLConnection open(String method, String path) throws IOException {
    String query =
        everyQuery.isEmpty() || path.equals(SESSION)
            ? ""
            : (path.contains("?") ? "&" : "?") + everyQuery;
    // The token goes to the agent alone: through no proxy, and after no redirect.
    HttpURLConnection http =
        (HttpURLConnection) URI.create(url + path + query).toURL().openConnection(Proxy.NO_PROXY);
    http.setInstanceFollowRedirects(false);
    http.setUseCaches(false);
    http.setConnectTimeout(CONNECT_MILLIS);
    http.setReadTimeout(READ_MILLIS);
    http.setRequestMethod(method);
    http.setRequestProperty("Authorization", "Bearer " + token);
    // The client hooks leave such requests alone, so no fault can cut off the means to end it.
    http.setRequestProperty("User-Agent", "fusebox");
    return http;
  }

  private RuntimeException refusal(HttpURLConnection http) throws IOException {
    int status = http.getResponseCode();
    if (status == 401) {
      return new ForbiddenException(
          url + " refused the token; put the right one after #token= or in FUSEBOX_TOKEN");
    }
    try (InputStream body = http.getErrorStream()) {
      if (body == null
          || !String.valueOf(http.getContentType()).startsWith("application/problem+json")) {
        return new UnreachableException(
            url + " answered " + status + ", not as a Fusebox agent does");
      }
      JsonNode problem = Json.mapper().readTree(body.readNBytes(MAX_PROBLEM_BYTES));
      String detail = problem.path("detail").asText();
      // A change to one member that it missed is not a partial one.
      if (problem.has("deliveries") && everyQuery.isEmpty()) {
        return new PartialChangeException(
            detail,
            List.of(Json.mapper().treeToValue(problem.get("deliveries"), Delivery[].class)));
      }
      return switch (status) {
        case 400, 413 -> new IllegalArgumentException(detail);
        case 403 -> new ForbiddenException(detail);
        case 404 -> new NotFoundException(detail);
        case 412 -> new TooLateException(url + ": " + detail);
        default -> new UnreachableException(url + " answered " + status + ": " + detail);
      };
    }
  }
}
