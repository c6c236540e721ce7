package dev.fusebox.clients.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.TimedOutException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.WebServer;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.TestCertificate;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

public class JdkHttpClientIT implements HttpSuite, DeadlineSuite {
  private static final HttpClient HTTP_1 = client(HttpClient.Version.HTTP_1_1);

  static HttpClient client(HttpClient.Version version) {
    return HttpClient.newBuilder()
        .version(version)
        .sslContext(TestCertificate.sslContext())
        .build();
  }

  static HttpSubject subject(HttpClient client, WebServer server, Duration timeout) {
    return new HttpSubject(
        server,
        uri -> {
          HttpRequest request = HttpRequest.newBuilder(uri).timeout(timeout).build();
          HttpResponse<String> response = client.send(request, BodyHandlers.ofString());
          return response.statusCode() + " " + response.body();
        },
        () -> {});
  }

  @Override
  public HttpSubject open(boolean tls, Duration timeout) {
    return subject(HTTP_1, new WebServer(tls, false), timeout);
  }

  private static final class BrokenReader implements HttpResponse.BodySubscriber<Void> {
    @Override
    public CompletableFuture<Void> getBody() {
      return new CompletableFuture<>();
    }

    @Override
    public void onSubscribe(Flow.Subscription body) {
      body.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> data) {
      throw new OutOfStock("unreadable");
    }

    @Override
    public void onError(Throwable failure) {}

    @Override
    public void onComplete() {}
  }

  private static HttpRequest get(URI uri) {
    return HttpRequest.newBuilder(uri).build();
  }

  @Test
  void oneThreadCanStartManyRequestsThatHang() throws Exception {
    try (WebServer server = new WebServer(false, false)) {
      List<CompletableFuture<HttpResponse<String>>> hung =
          Agent.under(
              FaultSpec.on(server.target()).hang(true),
              () -> {
                var started =
                    IntStream.range(0, 50)
                        .mapToObj(
                            i ->
                                HTTP_1.sendAsync(get(server.uri("/" + i)), BodyHandlers.ofString()))
                        .toList();
                Agent.eventually(() -> assertThat(server.received()).isEqualTo(50));
                assertThat(started).noneMatch(CompletableFuture::isDone);
                return started;
              });

      assertThat(hung).allMatch(response -> response.join().body().equals("fine"));
    }
  }

  @Test
  void aStreamedBodyCarriesAnInjectedStatusAndSurvivesADelay() throws Exception {
    try (WebServer server = new WebServer(false, false)) {
      HttpRequest request = get(server.uri("/"));
      var status = FaultSpec.on(server.target()).status(429).body("später");
      var delay = FaultSpec.on(server.target()).delay(Duration.ofMillis(20));

      assertThat(Agent.under(status, () -> HTTP_1.send(request, BodyHandlers.ofLines())).body())
          .containsExactly("später");
      assertThat(
              Agent.under(delay, () -> HTTP_1.send(request, BodyHandlers.ofInputStream())).body())
          .hasContent("fine");
    }
  }

  @Test
  void aBodyReaderThatThrowsUnderADelayFailsItsRequest() throws Exception {
    try (WebServer server = new WebServer(false, false)) {
      assertThatThrownBy(
              () ->
                  Agent.under(
                      FaultSpec.on(server.target()).delay(Duration.ofMillis(20)),
                      () -> HTTP_1.send(get(server.uri("/")), head -> new BrokenReader())))
          .hasRootCauseInstanceOf(OutOfStock.class);
    }
  }

  @Test
  void aTimeoutEndsTheReadingOfABodyThatStalls() throws Exception {
    try (WebServer server = new WebServer(false, false);
        InputStream body =
            HTTP_1.send(get(server.uri("/drip")), BodyHandlers.ofInputStream()).body()) {
      assertThatThrownBy(() -> Guarded.call(body::readAllBytes))
          .isInstanceOf(TimedOutException.class);
    }
  }

  @Test
  void aTimeoutEndsAJoinThatNoInterruptWould() {
    try (WebServer server = new WebServer(false, false)) {
      HttpRequest endless = get(server.uri("/drip"));

      assertThatThrownBy(
              () -> Guarded.call(() -> HTTP_1.sendAsync(endless, BodyHandlers.ofString()).join()))
          .isInstanceOf(TimedOutException.class);
    }
  }
}
