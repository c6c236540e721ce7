package dev.fusebox.lab.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadGeneratorTest implements Load.Listener {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final BlockingQueue<LoadResult> answers = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> received = new LinkedBlockingQueue<>();
  private final CountDownLatch stall = new CountDownLatch(1);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Load load = new LoadGenerator();
  private HttpServer server;
  private String url;

  @Override
  public void answered(LoadResult answer) {
    answers.add(answer);
  }

  @BeforeEach
  void listen() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 500);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      var headers = exchange.getRequestHeaders();
      String path = exchange.getRequestURI().getPath();
      received.add(
          String.join(
              " ",
              exchange.getRequestMethod(),
              path,
              headers.getFirst("Authorization"),
              headers.getFirst("Content-Type"),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
      if (path.equals("/stall")) {
        stall.await();
      }
      exchange.getResponseHeaders().add("Location", "/elsewhere");
      exchange.sendResponseHeaders(
          path.matches("/\\d{3}") ? Integer.parseInt(path.substring(1)) : 200, 0);
      exchange.getResponseBody().write(new byte[path.equals("/large") ? 1 << 20 : 1]);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @AfterEach
  void stop() {
    load.close();
    stall.countDown();
    server.stop(0);
    threads.shutdownNow();
  }

  private static <T> List<T> take(BlockingQueue<T> queue, int count) throws InterruptedException {
    List<T> taken = new ArrayList<>();
    while (taken.size() < count) {
      taken.add(
          Objects.requireNonNull(
              queue.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS), "nothing came"));
    }
    return taken;
  }

  private LoadResult once(String address, Duration timeout) throws InterruptedException {
    load.offer(List.of(LoadRequest.get(address)), 0.001, timeout, this);
    return take(answers, 1).get(0);
  }

  @Test
  void requestsKeepLeavingWhileTheServerStallsAndEachCarriesItsShareOfTheStall() throws Exception {
    load.offer(List.of(LoadRequest.get(url + "/stall")), 100, PATIENCE, this);
    take(received, 30);
    load.hold();
    assertThat(answers).isEmpty();
    stall.countDown();

    // The 30th was due 290 ms after the first, and none was answered before it came.
    assertThat(take(answers, 30))
        .allMatch(answer -> answer.latencyNanos() >= (29 - answer.index()) * 10_000_000);
  }

  @Test
  void weightsTemplatesAndCredentialsReachTheServer() throws Exception {
    LoadRequest post =
        new LoadRequest(
            "post",
            "POST",
            List.of(url.replace("//", "//me:pw@") + "/user{{n:2}}"),
            Map.of(),
            "{\"n\":{{n}}}",
            3);
    load.offer(List.of(post, LoadRequest.get(url + "/plain")), 50, PATIENCE, this);

    List<LoadResult> first = new ArrayList<>();
    while (first.size() < 4) {
      take(answers, 1).stream().filter(answer -> answer.index() < 4).forEach(first::add);
    }

    assertThat(first).filteredOn(answer -> answer.request().equals(post)).hasSize(3);
    assertThat(received)
        .contains(
            "POST /user1 Basic bWU6cHc= application/json {\"n\":1}",
            "POST /user1 Basic bWU6cHc= application/json {\"n\":3}",
            "GET /plain null null ");
  }

  @ParameterizedTest
  @ValueSource(ints = {302, 401})
  void oneRequestIsOneExchange(int status) throws Exception {
    assertThat(once(url + "/" + status, PATIENCE).status()).isEqualTo(status);
    assertThat(received).hasSize(1);
  }

  @Test
  void onlyTheStartOfALargeBodyIsKept() throws Exception {
    assertThat(once(url + "/large", PATIENCE).body()).hasSize(LoadResult.MAX_BODY);
  }

  @Test
  void aRequestWithNoAnswerInTimeIsGivenUp() throws Exception {
    assertThat(once(url + "/stall", Duration.ofMillis(100)).failure())
        .isEqualTo(TransportFailure.TIMEOUT);
  }

  @Test
  void itsThreadsAreNamedDaemonsThatEndWithIt() throws Exception {
    once(url, PATIENCE);
    List<Thread> own =
        Thread.getAllStackTraces().keySet().stream()
            .filter(t -> t.getName().startsWith("fusebox-load"))
            .toList();
    assertThat(own).isNotEmpty().allMatch(Thread::isDaemon);

    load.close();

    for (Thread thread : own) {
      thread.join(PATIENCE.toMillis());
    }
    assertThat(own).noneMatch(Thread::isAlive);
  }
}
