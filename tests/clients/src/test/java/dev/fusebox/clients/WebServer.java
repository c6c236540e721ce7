package dev.fusebox.clients;

import static java.util.stream.Collectors.joining;

import dev.fusebox.harness.Scratch;
import dev.fusebox.harness.TestCertificate;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.tcp.SslProvider;

/**
 * A loopback HTTP server that can really misbehave. It answers {@code fine} on any path; under
 * {@code /slow} only after {@link Trouble#TOO_SLOW}'s delay, and under {@code /drip} it starts the
 * body and never ends it.
 */
public final class WebServer implements AutoCloseable {
  /**
   * What it answers under {@code /large}: more than a fault keeps in memory, and no two parts
   * alike.
   */
  public static final String LARGE =
      IntStream.range(0, 250_000).mapToObj(Integer::toString).collect(joining(" "));

  private static final File CERTIFICATE = TestCertificate.certificatePem().toFile();
  private static final File KEY = TestCertificate.keyPem().toFile();
  private static final SslProvider HTTP_1 = tls(Http11SslContextSpec.forServer(CERTIFICATE, KEY));
  private static final SslProvider HTTP_2 = tls(Http2SslContextSpec.forServer(CERTIFICATE, KEY));

  /** Netty warns of every connection that a client drops, which here is the point. */
  private static final Logger NETTY_LOG = Logger.getLogger("io.netty");

  static {
    NETTY_LOG.setLevel(Level.OFF);
  }

  private final boolean tls;
  private final HttpServer template;
  private final int port = Scratch.freePort();
  private final ChannelGroup connections = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
  private final AtomicInteger accepted = new AtomicInteger();
  private final AtomicInteger received = new AtomicInteger();
  private DisposableServer listening;
  private volatile Trouble trouble;
  private volatile Trouble preparedFor;

  public WebServer(boolean tls, boolean http2) {
    this.tls = tls;
    HttpServer server =
        HttpServer.create()
            .host("127.0.0.1")
            .doOnChannelInit(
                (observer, channel, address) -> {
                  accepted.incrementAndGet();
                  connections.add(channel);
                })
            .handle(this::answer);
    if (http2) {
      server = server.protocol(tls ? HttpProtocol.H2 : HttpProtocol.H2C, HttpProtocol.HTTP11);
    }
    template = tls ? server.secure(http2 ? HTTP_2 : HTTP_1) : server;
    listening = template.port(port).bindNow();
  }

  @SuppressWarnings("deprecation") // The one way to set up TLS that every version has.
  public static SslProvider tls(SslProvider.ProtocolSslContextSpec spec) {
    return SslProvider.builder().sslContext(spec).build();
  }

  public int port() {
    return port;
  }

  public URI uri(String path) {
    return URI.create((tls ? "https" : "http") + "://127.0.0.1:" + port + path);
  }

  /** A pattern for the {@code http:} targets of this server. */
  public String target() {
    return "http:127.0.0.1:" + port + "/*";
  }

  public int received() {
    return received.get();
  }

  /** How many connections it has accepted. */
  public int accepted() {
    return accepted.get();
  }

  public void prepareFor(Trouble how) {
    preparedFor = how.breaksBody() ? how : null;
  }

  public void misbehave(Trouble how) {
    trouble = how;
    if (how == Trouble.DOWN) {
      close();
    }
  }

  public void recover() {
    if (trouble == Trouble.DOWN) {
      listening = template.port(port).bindNow();
    }
    trouble = null;
  }

  private Publisher<Void> answer(HttpServerRequest request, HttpServerResponse response) {
    Trouble now = request.uri().startsWith("/slow") ? Trouble.TOO_SLOW : trouble;
    received.incrementAndGet();
    if (now == Trouble.RESET) {
      request.withConnection(connection -> reset(connection.channel()));
      return Mono.never();
    }
    if (request.uri().startsWith("/drip")) {
      return response.sendString(Flux.concat(Mono.just("f"), Mono.never()));
    }
    if (request.uri().startsWith("/events")) {
      Mono<String> late = Mono.just("late").delayElement(Duration.ofMillis(1_200));
      return response.sse().sendString(Flux.concat(Mono.just("data: "), late));
    }
    if (request.uri().startsWith("/large")) {
      return send(LARGE, request.uri().endsWith("chunked"), null, response);
    }
    if (preparedFor != null) {
      return send("a body of a few dozen bytes, and fine", preparedFor.isChunked(), now, response);
    }
    Mono<String> body = Mono.just(now == Trouble.STATUS ? Trouble.BODY : "fine");
    Duration delay = now == null ? Duration.ZERO : now.delay;
    return request
        .receive()
        .then()
        .then(
            response
                .status(now == Trouble.STATUS ? 503 : 200)
                .sendString(delay.isZero() ? body : body.delayElement(delay))
                .then());
  }

  private static Publisher<Void> send(
      String body, boolean chunked, Trouble now, HttpServerResponse response) {
    if (!chunked) {
      response.header("Content-Length", Integer.toString(body.length()));
    }
    if (now == null) {
      // The server would state the length of a lone piece.
      return response.sendString(Flux.just(body).hide());
    }
    if (now.delay.isZero()) {
      Mono<String> end = Mono.delay(Duration.ofMillis(20)).then(Mono.error(new IOException("cut")));
      return response.sendString(Flux.just(body.substring(0, body.length() / 2)).concatWith(end));
    }
    return response.sendString(
        Flux.interval(Duration.ZERO, now.delay.dividedBy(body.length() - 1))
            .take(body.length())
            .onBackpressureBuffer()
            .map(index -> body.substring(index.intValue(), index.intValue() + 1)));
  }

  private static void reset(Channel channel) {
    Channel socket = channel instanceof Http2StreamChannel ? channel.parent() : channel;
    socket.config().setOption(ChannelOption.SO_LINGER, 0);
    // From the head of the pipeline, so that neither TLS nor HTTP/2 says goodbye.
    var unused = socket.pipeline().firstContext().close();
  }

  @Override
  public void close() {
    listening.disposeNow();
    connections.close().awaitUninterruptibly();
  }
}
