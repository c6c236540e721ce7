package dev.fusebox.edge;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.CircuitOpenException;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetStats;
import dev.fusebox.edge.Web.Reply;
import dev.fusebox.edge.container.PipelineServer;
import dev.fusebox.edge.container.WebFluxServer;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.RedisServer;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;

/** A request follows its own pipeline through Reactor and no other, until its client hangs up. */
class PipelinesIT extends ServerFixture {
  private static final String OBSERVED = Work.class.getName() + "#observed";

  private final ExecutorService clients = Executors.newCachedThreadPool();

  @Override
  Server start() throws Exception {
    return PipelineServer.start();
  }

  @AfterAll
  void stopTheClients() {
    clients.shutdown();
  }

  private void failForAda() {
    agent.addFault(
        FaultSpec.on(OBSERVED)
            .error(CircuitOpenException.class.getName())
            .whenHeader("x-tester=ada")
            .build());
  }

  private Future<Reply> ask(int port, String path, String tester) {
    return clients.submit(() -> Web.send("GET", port, path, "X-Tester", tester));
  }

  private void assertOnlyAdaIsHit(int port, String path) throws Exception {
    failForAda();
    List<Future<Reply>> replies = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      replies.add(ask(port, path, i % 2 == 0 ? "ada" : "bob"));
    }
    for (int i = 0; i < replies.size(); i++) {
      assertThat(replies.get(i).get().body())
          .matches(i % 2 == 0 ? "Service Unavailable|refused" : "fine false");
    }
  }

  private Socket open(String request) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
    socket.getOutputStream().write(request.replace("\n", "\r\n").getBytes(US_ASCII));
    return socket;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"subscribeOn", "publishOn", "delay", "interval", "webClient", "sending", "guard"})
  void aHeldFaultAndAFallbackFindTheirOwnRequestAfter(String way) throws Exception {
    assertOnlyAdaIsHit(server.port(), "/after/" + way + "/plain");

    assertThat(get("/after/" + way + "/degraded"))
        .isEqualTo(new Reply(200, "degraded", "", "spare true"));
  }

  @Test
  void aRequestFollowsItsBodyWhenThatComesLater() throws Exception {
    failForAda();
    try (Socket socket =
        open(
            """
            POST /after/upload/plain HTTP/1.1
            Host: x
            X-Tester: ada
            Connection: close
            Expect: 100-continue
            Content-Length: 2

            """)) {
      assertThat(socket.getInputStream().read()).isPositive();
      socket.getOutputStream().write(new byte[] {'h', 'i'});

      assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
          .contains("HTTP/1.1 503");
    }
  }

  @Test
  void requestsThatShareOneRedisConnectionStayApart() throws Exception {
    try (RedisServer redis = RedisServer.start();
        RedisClient client = RedisClient.create(redis.url())) {
      var commands = client.connect().reactive();
      Server pinging =
          WebFluxServer.serve(
              RouterFunctions.toHttpHandler(
                  RouterFunctions.route()
                      .GET(
                          "/ping",
                          request ->
                              commands
                                  .ping()
                                  .flatMap(
                                      pong -> ServerResponse.ok().bodyValue(Work.perform("plain"))))
                      .build()));
      try (AutoCloseable unused = pinging.stop()) {
        assertOnlyAdaIsHit(pinging.port(), "/ping");
      }
    }
  }

  @Test
  void aRequestThatResumesOthersDoesNotLendThemItsHeader() throws Exception {
    failForAda();
    List<Future<Reply>> waiting = new ArrayList<>();
    for (String way : List.of("sink", "cache", "future", "feed")) {
      waiting.add(ask(server.port(), "/after/" + way + "/plain", "bob"));
    }
    await().atMost(Child.PATIENCE).until(() -> get("/waiting").body().equals("4"));

    assertThat(ask(server.port(), "/after/release/plain", "ada").get().status()).isEqualTo(503);
    for (Future<Reply> reply : waiting) {
      assertThat(reply.get().status()).isEqualTo(200);
    }
  }

  @Test
  void aPeriodicTaskThatARequestStartsIsNotPartOfIt() throws Exception {
    failForAda();
    LongSupplier ok = rise(OBSERVED, Outcome.OK);

    assertThat(ask(server.port(), "/after/background/plain", "ada").get().status()).isEqualTo(200);

    awaitCount(ok, 3);
  }

  @Test
  void aDelayedRouteHoldsNoEventLoopAndEndsAsCancelledWhenItsClientsLeave() throws Exception {
    String route = "route:GET /never";
    LongSupplier injected = rise(route, TargetStats::injected);
    LongSupplier cancelled = rise(route, Outcome.CANCELLED);
    int moreThanTheLoops = Runtime.getRuntime().availableProcessors() + 8;
    agent.addFault(FaultSpec.on(route).hang(true).build());
    List<Socket> sockets = new ArrayList<>();
    for (int i = 0; i < moreThanTheLoops; i++) {
      sockets.add(open("GET /never HTTP/1.1\nHost: x\n\n"));
    }
    awaitCount(injected, moreThanTheLoops);
    assertThat(get("/after/delay/plain").status()).isEqualTo(200);

    for (Socket socket : sockets) {
      socket.close();
    }

    awaitCount(cancelled, moreThanTheLoops);
  }

  @Test
  void aClientThatLeavesAStreamOrAnUploadIsCancelledAndNotFailed() throws Exception {
    hangUp("GET /events", "\n");
    hangUp("POST /echo", "Expect: 100-continue\nContent-Length: 2\n\n");
  }

  private void hangUp(String line, String rest) throws IOException {
    String route = "route:" + line;
    LongSupplier calls = rise(route, TargetStats::calls);
    LongSupplier cancelled = rise(route, Outcome.CANCELLED);
    try (Socket socket = open(line + " HTTP/1.1\nHost: x\n" + rest)) {
      assertThat(socket.getInputStream().read()).isPositive();
    }
    awaitCount(calls, 1);
    assertThat(cancelled.getAsLong()).as(route).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delay", "subscribeOn"})
  void aConnectionThatClosesAfterItsAnswerIsNoHangUp(String way) throws Exception {
    String route = "route:POST /after/{way}/{work}";
    LongSupplier ok = rise(route, Outcome.OK);
    for (int i = 0; i < 20; i++) {
      try (Socket socket =
          open("POST /after/" + way + "/plain HTTP/1.1\nHost: x\nConnection: close\n\n")) {
        assertThat(socket.getInputStream().readAllBytes())
            .asString(US_ASCII)
            .endsWith("fine false");
      }
    }
    awaitCount(ok, 20);
  }

  @Test
  void aQueueForABulkheadHoldsNoEventLoopAndEmptiesWhenItsClientsLeave() throws Exception {
    String route = "route:GET /never";
    int moreThanTheLoops = Runtime.getRuntime().availableProcessors() + 8;
    LongSupplier cancelled = rise(route, Outcome.CANCELLED);
    set(route, "bulkhead.value=1", "bulkhead.queue=1000", "bulkhead.maxWait=5m");
    LongSupplier waiting =
        rise(route, row -> row.bulkhead() == null ? 0 : row.bulkhead().waiting());
    List<Socket> sockets = new ArrayList<>();
    for (int i = 0; i <= moreThanTheLoops; i++) {
      sockets.add(open("GET /never HTTP/1.1\nHost: x\n\n"));
    }
    awaitCount(waiting, moreThanTheLoops);

    assertThat(get("/after/delay/plain").status()).isEqualTo(200);

    for (Socket socket : sockets) {
      socket.close();
    }
    awaitCount(cancelled, sockets.size());
    awaitCount(() -> agent.targets(route).get(0).bulkhead().inUse(), 0);
    awaitCount(waiting, 0);
  }

  @Test
  void aTimeoutKeepsTheFiltersHeadersAndTheConnection() throws Exception {
    set("route:GET /never", "timeout.value=5ms");

    try (Socket socket = open("GET /never HTTP/1.1\nHost: x\n\n")) {
      int first = socket.getInputStream().read();
      String next = "GET /owners/1 HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(next.getBytes(US_ASCII));

      assertThat((char) first + new String(socket.getInputStream().readAllBytes(), US_ASCII))
          .startsWith("HTTP/1.1 504")
          .containsSubsequence("Allow-Origin: *", "Gateway TimeoutHTTP/1.1 200", "owner 1");
    }
  }

  @Test
  void aTimeoutThatRacesTheHandlerGivesEachRequestOneWholeAnswer() throws Exception {
    String route = "route:GET /racing";
    LongSupplier ok = rise(route, Outcome.OK);
    LongSupplier timedOut = rise(route, Outcome.TIMED_OUT);
    set(route, "timeout.value=2ms");
    int requests = Integer.getInteger("races", 150);

    int inTime = 0;
    for (int i = 0; i < requests; i++) {
      Reply reply = get("/racing");
      assertThat(reply)
          .isIn(
              new Reply(200, "", "", "in time"), new Reply(504, "timedOut", "", "Gateway Timeout"));
      inTime += reply.status() == 200 ? 1 : 0;
    }

    awaitCount(ok, inTime);
    awaitCount(timedOut, requests - inTime);
  }
}
