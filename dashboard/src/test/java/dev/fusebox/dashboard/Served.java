package dev.fusebox.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Json;
import dev.fusebox.control.remote.RemoteInstance;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.ServerSocketChannel;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** An instance behind a real dashboard on a free loopback port. */
final class Served implements AutoCloseable {
  static final String TOKEN = "write-secret";
  static final String READ_TOKEN = "read-secret";
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final Dashboard dashboard;
  final int port;

  Served(Instance instance) throws IOException {
    this(instance, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  Served(Instance instance, InetSocketAddress address) throws IOException {
    this(instance, ServerSocketChannel.open().bind(address, 1024));
  }

  Served(Instance instance, ServerSocketChannel channel) throws IOException {
    port = channel.socket().getLocalPort();
    dashboard = Dashboard.start(instance, new DashboardOptions(channel, TOKEN, READ_TOKEN));
  }

  RemoteInstance remote() {
    return new RemoteInstance("127.0.0.1:" + port, TOKEN);
  }

  HttpResponse<String> get(String path) throws Exception {
    return send("GET", path, "");
  }

  JsonNode json(String path) throws Exception {
    return Json.mapper().readTree(get(path).body());
  }

  HttpResponse<String> send(String method, String path, String body) throws Exception {
    return HTTP.send(
        request(path).method(method, HttpRequest.BodyPublishers.ofString(body)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  /**
   * The whole response to a request written out by hand, since HTTP clients tidy paths and Host.
   */
  String raw(String requestLine, String... headers) throws IOException {
    try (Socket socket = connect(requestLine, headers)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  Socket connect(String requestLine, String... headers) throws IOException {
    String lines =
        Arrays.stream(headers).map(header -> header + "\r\n").collect(Collectors.joining());
    String host = lines.contains("Host:") ? "" : "Host: localhost\r\n";
    return begin(requestLine + " HTTP/1.1\r\n" + host + lines + "Connection: close\r\n\r\n");
  }

  /** A client that sends this much, and takes little of an answer until it is read. */
  Socket begin(String text) throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout(60_000);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  FrameReader stream() throws Exception {
    return new FrameReader(
        HTTP.send(request("/api/stream").build(), HttpResponse.BodyHandlers.ofInputStream())
            .body());
  }

  @Override
  public void close() {
    dashboard.close();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(remote().url() + path))
        .header("Authorization", "Bearer " + TOKEN);
  }

  /** Reads the live stream. */
  static final class FrameReader implements AutoCloseable {
    private final BufferedReader lines;

    FrameReader(InputStream body) {
      lines = new BufferedReader(new InputStreamReader(body, UTF_8));
    }

    JsonNode next() throws IOException {
      return Json.mapper().readTree(lines.readLine());
    }

    JsonNode until(Predicate<JsonNode> wanted) throws IOException {
      JsonNode frame = next();
      while (!wanted.test(frame)) {
        frame = next();
      }
      return frame;
    }

    @Override
    public void close() throws IOException {
      lines.close();
    }
  }
}
