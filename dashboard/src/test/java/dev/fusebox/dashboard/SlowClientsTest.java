package dev.fusebox.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class SlowClientsTest {
  private static final String WRITER = "Authorization: Bearer " + Served.TOKEN;
  private static final int MORE_THAN_THE_THREADS = 20;
  private static final int ALL_THE_CONNECTIONS = 256;

  private final StubAgent agent = new StubAgent();
  private final List<Socket> clients = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private Served server;

  @BeforeEach
  void start() throws IOException {
    server = new Served(agent.instance());
  }

  @AfterEach
  void stop() throws IOException {
    timer.shutdownNow();
    for (Socket client : clients) {
      client.close();
    }
    server.close();
  }

  @Test
  void thoseThatTrickleTheirHeadersLeaveRoomForAnother() throws Exception {
    for (int i = 0; i < ALL_THE_CONNECTIONS; i++) {
      clients.add(server.begin("GET / HTTP/1.1\r\nX-Slow: "));
    }
    trickle();

    // Were the slow ones never closed, a try would wait, and fail with a timeout.
    while (true) {
      try {
        assertStopAllGetsThrough();
        return;
      } catch (SocketException | EOFException cameInTheSameBurst) {
        // Jetty closes what it has accepted past the limit, and only then lets the next ones wait.
        Thread.sleep(100);
      }
    }
  }

  @Test
  void thoseThatTrickleTheirBodiesLeaveAThreadForAnother() throws IOException {
    for (int i = 0; i < MORE_THAN_THE_THREADS; i++) {
      clients.add(server.connect("POST /api/faults", WRITER, "Content-Length: 60000"));
    }
    trickle();

    assertStopAllGetsThrough();
  }

  @Test
  void thoseThatStopReadingLeaveAThreadForAnother() throws IOException {
    agent.answer("exportSettings", "#".repeat(8 << 20));
    for (int i = 0; i < MORE_THAN_THE_THREADS; i++) {
      clients.add(server.connect("GET /api/settings/export", WRITER));
    }

    for (Socket client : clients) {
      client.setSoTimeout(25_000); // Sooner than the idle timeout would free a thread.
      assertThat(client.getInputStream().read()).as("the start of its answer").isPositive();
    }
    assertStopAllGetsThrough();
  }

  @Test
  void thoseThatWaitForASlowInstanceAreAllAnswered() throws IOException {
    CompletableFuture<Object> status = new CompletableFuture<>();
    agent.answerWith("status", arguments -> status.join());
    for (int i = 0; i < MORE_THAN_THE_THREADS; i++) {
      clients.add(server.connect("GET /api/status", WRITER));
    }
    status.completeOnTimeout(StubAgent.status(1, 0), 1, TimeUnit.SECONDS);

    for (Socket client : clients) {
      assertThat(client.getInputStream().readAllBytes()).asString(UTF_8).startsWith("HTTP/1.1 200");
    }
  }

  /** A byte a second, so that no idle timeout ends them. */
  private void trickle() {
    Runnable round =
        () -> {
          for (Socket client : clients) {
            try {
              client.getOutputStream().write(' ');
            } catch (IOException dropped) {
              // As it may be.
            }
          }
        };
    var unused = timer.scheduleWithFixedDelay(round, 1, 1, TimeUnit.SECONDS);
  }

  private void assertStopAllGetsThrough() throws IOException {
    String answer = server.raw("DELETE /api/faults", WRITER);
    if (answer.isEmpty()) {
      throw new EOFException("the connection was closed with no answer");
    }
    assertThat(answer).startsWith("HTTP/1.1 204");
    assertThat(agent.wasAsked("stopAll")).isTrue();
  }
}
