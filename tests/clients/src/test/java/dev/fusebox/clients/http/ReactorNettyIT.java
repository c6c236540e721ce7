package dev.fusebox.clients.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.Futures;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.WebServer;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.TestCertificate;
import io.netty.handler.timeout.ReadTimeoutException;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.tcp.SslProvider;

public class ReactorNettyIT implements HttpSuite, DeadlineSuite {
  private final SslProvider tls =
      WebServer.tls(
          (http2() ? Http2SslContextSpec.forClient() : Http11SslContextSpec.forClient())
              .configure(builder -> builder.trustManager(TestCertificate.trustManager())));

  boolean http2() {
    return false;
  }

  @Override
  public HttpSubject open(boolean secure, Duration timeout) {
    ConnectionProvider pool = ConnectionProvider.create("test");
    HttpClient plain = HttpClient.create(pool).responseTimeout(timeout);
    if (http2()) {
      plain = plain.protocol(secure ? HttpProtocol.H2 : HttpProtocol.H2C);
    }
    HttpClient client = secure ? plain.secure(tls) : plain;
    return new HttpSubject(new WebServer(secure, http2()), uri -> get(client, uri), pool::dispose);
  }

  private static String get(HttpClient client, URI uri) throws Exception {
    try {
      return Futures.get(
          client
              .get()
              .uri(uri)
              .responseSingle(
                  (response, body) ->
                      body.asString().map(text -> response.status().code() + " " + text))
              .toFuture());
    } catch (ConnectException e) {
      // Netty's own subclass is private, and adds only the address.
      throw new ConnectException(e.getMessage());
    }
  }

  @Test
  void webClientMeetsTheFault() throws Exception {
    try (HttpSubject subject = open(false, PATIENT)) {
      WebClient client =
          WebClient.builder().clientConnector(new ReactorClientHttpConnector()).build();
      var answer =
          client
              .post()
              .uri(subject.server.uri("/points"))
              .bodyValue("7")
              .retrieve()
              .bodyToMono(String.class);

      assertThatThrownBy(
              () -> Agent.under(FaultSpec.on(subject.target()).status(503), answer::block))
          .isInstanceOf(WebClientResponseException.ServiceUnavailable.class);
      assertThat(answer.block()).isEqualTo("fine");
      assertThat(subject.received()).isEqualTo(1);
    }
  }

  @Test
  void aTimeoutHandlerOfTheApplicationsOwnFiresUnderAHang() throws Exception {
    try (HttpSubject subject = open(false, PATIENT)) {
      HttpClient client =
          HttpClient.newConnection()
              .doOnConnected(
                  connection ->
                      connection.addHandlerLast(
                          new ReadTimeoutHandler(200, TimeUnit.MILLISECONDS)));

      assertThatThrownBy(
              () ->
                  Agent.under(
                      FaultSpec.on(subject.target()).hang(true),
                      () -> get(client, subject.server.uri("/"))))
          .isInstanceOf(ReadTimeoutException.class);
    }
  }

  @Test
  void aReplyIsHeldEvenIfTheServerClosesAfterIt() throws Exception {
    try (HttpSubject subject = open(false, PATIENT)) {
      HttpClient client = HttpClient.newConnection().keepAlive(false);
      get(client, subject.server.uri("/"));
      long start = System.nanoTime();

      assertThat(
              Agent.under(
                  FaultSpec.on(subject.target()).delay(Duration.ofMillis(400)),
                  () -> get(client, subject.server.uri("/"))))
          .isEqualTo("200 fine");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(400));
    }
  }
}
