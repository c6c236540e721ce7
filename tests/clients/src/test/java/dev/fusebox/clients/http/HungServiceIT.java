package dev.fusebox.clients.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.fusebox.RateLimited;
import dev.fusebox.Timeout;
import dev.fusebox.clients.Agent;
import dev.fusebox.control.FailureCause;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.Child;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** A timeout cancels a client's call, on whichever thread. The dependency has still timed out. */
class HungServiceIT {
  private static final int CALLS = 8;
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  private ServerSocket hung;
  private String address;
  private HttpRequest request;

  static final class Guarded {
    private Guarded() {}

    @Timeout("50ms")
    static HttpResponse<Void> blocking(HttpRequest request) throws Exception {
      return CLIENT.send(request, BodyHandlers.discarding());
    }

    @RateLimited("1000/s")
    static void caller() throws InterruptedException {
      asleep();
    }

    @Timeout("50ms")
    static void asleep() throws InterruptedException {
      Thread.sleep(Child.PATIENCE.toMillis());
    }

    @Timeout("50ms")
    static CompletableFuture<HttpResponse<Void>> future(HttpRequest request) {
      return CLIENT.sendAsync(request, BodyHandlers.discarding());
    }

    @Timeout("50ms")
    static Mono<?> publisher(HttpRequest request) {
      return reactor.netty.http.client.HttpClient.newConnection()
          .get()
          .uri(request.uri())
          .response();
    }
  }

  @BeforeEach
  void listen() throws IOException {
    hung = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    address = "127.0.0.1:" + hung.getLocalPort() + "/stock";
    request = HttpRequest.newBuilder(URI.create("http://" + address)).build();
  }

  @AfterEach
  void close() throws IOException {
    hung.close();
  }

  @Test
  void aBlockingCallHasTimedOut() {
    alwaysTimesOut(() -> Guarded.blocking(request));
  }

  @Test
  void aFutureHasTimedOut() {
    alwaysTimesOut(() -> Guarded.future(request).join());
  }

  @Test
  void aPublisherHasTimedOut() {
    alwaysTimesOut(() -> Guarded.publisher(request).block());
  }

  @Test
  void soHasAMethodAboveTheOneThatWasInterrupted() {
    assertThat(catchThrowable(Guarded::caller)).hasCauseInstanceOf(InterruptedException.class);

    assertThat(Agent.targets("*HungServiceIT$Guarded#caller").get(0).outcomes().timedOut())
        .isEqualTo(1);
  }

  @Test
  void aCallThatItsCallerCancelsHasNot() {
    CLIENT.sendAsync(request, BodyHandlers.discarding()).cancel(true);

    assertThat(once(target -> target.calls() == 1).outcomes().cancelled()).isEqualTo(1);
  }

  private void alwaysTimesOut(ThrowingCallable call) {
    for (int i = 0; i < CALLS; i++) {
      assertThat(catchThrowable(call)).isNotNull();
    }
    // The first calls may time out while classes load, before the client has seen them.
    TargetStats service = once(target -> target.calls() >= CALLS / 2);
    assertThat(service.outcomes().timedOut()).isEqualTo(service.calls());
    assertThat(service.failures())
        .extracting(run -> run.cause().kind())
        .containsExactly(FailureCause.Kind.TIMEOUT);
  }

  private TargetStats once(Predicate<TargetStats> reached) {
    return await()
        .atMost(Child.PATIENCE)
        .until(() -> Agent.targets("http:" + address), all -> all.stream().anyMatch(reached))
        .get(0);
  }
}
