package dev.fusebox.clients.guards;

import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import dev.fusebox.clients.WebServer;
import dev.fusebox.harness.TestCertificate;
import io.netty.channel.Channel;
import java.net.URI;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerResponse;

/** A loopback server that treats its next requests as a test says, and then answers well. */
final class ScriptedServer implements AutoCloseable {
  /** What the server does with one request. */
  enum Act {
    FINE,
    NOT_FOUND,
    ERROR,
    /** A 429 that may be retried at once. */
    BUSY,
    /** A 429 that asks for a second. */
    BUSY_A_SECOND,
    /** A 500 that asks for an hour. Apache HttpClient 5 would itself wait on a 503. */
    AWAY_AN_HOUR,
    /** It never answers. */
    HANG,
    /** It begins an error, and never ends the body. */
    ENDLESS_ERROR
  }

  private final boolean tls;
  private final DisposableServer server;
  private final Queue<Act> script = new ConcurrentLinkedQueue<>();
  private final List<String> received = new CopyOnWriteArrayList<>();
  private final Queue<Channel> unfinished = new ConcurrentLinkedQueue<>();

  /** With TLS it offers HTTP/2 as well. */
  ScriptedServer(boolean tls) {
    this.tls = tls;
    HttpServer plain =
        HttpServer.create()
            .host("127.0.0.1")
            .port(0)
            .handle(
                (request, response) ->
                    request
                        .receive()
                        .aggregate()
                        .asString()
                        .defaultIfEmpty("")
                        .flatMapMany(body -> answer(request.method() + " " + body, response)));
    var certificate =
        Http2SslContextSpec.forServer(
            TestCertificate.certificatePem().toFile(), TestCertificate.keyPem().toFile());
    server =
        (tls
                ? plain
                    .protocol(HttpProtocol.H2, HttpProtocol.HTTP11)
                    .secure(WebServer.tls(certificate))
                : plain)
            .bindNow();
  }

  private Publisher<Void> answer(String request, HttpServerResponse response) {
    Act act = script.poll();
    if (act == Act.HANG || act == Act.ENDLESS_ERROR) {
      response.withConnection(connection -> unfinished.add(connection.channel()));
    }
    received.add(request.strip());
    return switch (act == null ? Act.FINE : act) {
      case FINE -> response.sendString(Mono.just("fine"));
      case NOT_FOUND -> response.status(404).sendString(Mono.just("no such"));
      case ERROR -> response.status(500).sendString(Mono.just("broken"));
      case BUSY -> busy(response, 429, "0");
      case BUSY_A_SECOND -> busy(response, 429, "1");
      case AWAY_AN_HOUR ->
          busy(
              response,
              500,
              RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusHours(1)));
      case HANG -> Mono.never();
      case ENDLESS_ERROR ->
          response.status(500).sendString(Flux.concat(Mono.just("b"), Mono.never()));
    };
  }

  private static Publisher<Void> busy(HttpServerResponse response, int status, String retryAfter) {
    return response.status(status).header("retry-after", retryAfter).sendString(Mono.just("busy"));
  }

  /** Forgets all earlier requests, and sets what happens to the next ones. */
  void expect(Act... acts) {
    received.clear();
    script.clear();
    script.addAll(List.of(acts));
  }

  /** The method and the body of each request. */
  List<String> received() {
    return received;
  }

  /** Takes the connections and streams on which it has left an answer unfinished. */
  List<Channel> takeUnfinished() {
    List<Channel> taken = List.copyOf(unfinished);
    unfinished.clear();
    return taken;
  }

  URI uri(String path) {
    return URI.create((tls ? "https" : "http") + "://127.0.0.1:" + server.port() + path);
  }

  @Override
  public void close() {
    server.disposeNow();
  }
}
