package dev.fusebox.clients.guards;

import static dev.fusebox.clients.guards.ScriptedServer.Act.AWAY_AN_HOUR;
import static dev.fusebox.clients.guards.ScriptedServer.Act.BUSY;
import static dev.fusebox.clients.guards.ScriptedServer.Act.BUSY_A_SECOND;
import static dev.fusebox.clients.guards.ScriptedServer.Act.ENDLESS_ERROR;
import static dev.fusebox.clients.guards.ScriptedServer.Act.ERROR;
import static dev.fusebox.clients.guards.ScriptedServer.Act.HANG;
import static dev.fusebox.clients.guards.ScriptedServer.Act.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.fusebox.BulkheadFullException;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.RateLimitedException;
import dev.fusebox.TimedOutException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.guards.Sender.Body;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.Scratch;
import io.netty.channel.Channel;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.util.EntityUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.web.client.RestTemplate;

/** Every HTTP client takes every guard, against a server that really fails. */
class HttpGuardsIT {
  private static final String FIXED = "fallback.body={\"items\": []}";
  private static final String FIXED_ANSWER = "200 {\"items\": []}";
  private static final String RETRY = "retry.backoff=1ms";

  private static final ScriptedServer PLAIN = new ScriptedServer(false);
  private static final ScriptedServer SECURE = new ScriptedServer(true);
  private static final int CLOSED_PORT = Scratch.freePort();
  private static final List<Sender> SENDERS = Sender.all();

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("senders")
  @interface OnEachClient {}

  private Sender client;
  private ScriptedServer server;
  private URI uri;

  static List<Sender> senders() {
    return SENDERS;
  }

  /** Loads each client's classes, so that no test's timeout has to cover that. */
  @BeforeAll
  static void warmUp() throws Exception {
    for (Sender sender : SENDERS) {
      sender.call().send("GET", (sender.tls() ? SECURE : PLAIN).uri("/items"), Body.NONE);
    }
  }

  @AfterAll
  static void close() throws Exception {
    for (Sender sender : SENDERS) {
      sender.resources().close();
    }
    PLAIN.close();
    SECURE.close();
  }

  /** With the guards gone, the client still has its one connection. */
  @AfterEach
  void leavesNothingBehind() throws Exception {
    Agent.INSTANCE.unset(target(), List.of());
    for (Channel dropped : server.takeUnfinished()) {
      assertThat(dropped.closeFuture().await(20, TimeUnit.SECONDS)).as("closed").isTrue();
    }
    server.expect();
    uri = server.uri("/items");
    assertThat(get()).isEqualTo("200 fine");
  }

  @OnEachClient
  void aTimeoutIsTheClientsOwnKindWithOursAsItsCause(Sender sender) {
    guard(sender, "timeout.value=100ms");
    long before = count(stats -> stats.outcomes().timedOut());
    server.expect(HANG);

    assertThatThrownBy(this::get)
        .isInstanceOf(sender.timeout())
        .hasCauseInstanceOf(TimedOutException.class);
    assertThat(count(stats -> stats.outcomes().timedOut())).isEqualTo(before + 1);
    assertThat(Thread.interrupted()).isFalse();
  }

  @OnEachClient
  void anOpenBreakerSendsNothingAndA404DoesNotOpenIt(Sender sender) throws Exception {
    guard(sender, "circuitBreaker.minCalls=4", "circuitBreaker.openFor=1h");
    server.expect(NOT_FOUND, NOT_FOUND, ERROR, ERROR);

    assertThat(List.of(get(), get(), get(), get()))
        .containsExactly("404 no such", "404 no such", "500 broken", "500 broken");
    assertRefused(CircuitOpenException.class);
    assertThat(server.received()).hasSize(4);
  }

  @OnEachClient
  void aLimitRefusesOnceAndNoClientRepeatsTheRefusal(Sender sender) throws Exception {
    guard(sender, "rateLimited.value=1/h");
    long before = count(stats -> stats.outcomes().limited());

    assertThat(get()).isEqualTo("200 fine");
    assertRefused(RateLimitedException.class);
    assertThat(count(stats -> stats.outcomes().limited())).isEqualTo(before + 1);
    assertThat(server.received()).hasSize(1);
  }

  @OnEachClient
  void aBulkheadHoldsItsSlotUntilTheAnswerComes(Sender sender) throws Exception {
    guard(sender, "bulkhead.value=1");
    Future<String> held;
    try (Agent.Lease unused = Agent.inject(FaultSpec.on(target()).hang(true))) {
      held = FidelitySuite.THREADS.submit(this::get);
      Agent.eventually(() -> assertThat(server.received()).hasSize(1));
      assertRefused(BulkheadFullException.class);
    }
    assertThat(held.get()).isEqualTo("200 fine");
    assertThat(get()).isEqualTo("200 fine");
  }

  @OnEachClient
  void aRetryMendsErrorsAndIsCountedAsOneCall(Sender sender) throws Exception {
    guard(sender, RETRY);
    TargetStats before = stats();
    server.expect(ERROR, ENDLESS_ERROR);

    assertThat(get()).isEqualTo("200 fine");
    assertThat(server.received()).hasSize(3);
    TargetStats after = stats();
    assertThat(
            List.of(
                after.calls() - before.calls(),
                after.retries() - before.retries(),
                after.sent() - before.sent()))
        .containsExactly(1L, 2L, 3L);
  }

  @OnEachClient
  void aRetryFollowsA429ThatInvitesItAndEndsAtALongRetryAfter(Sender sender) throws Exception {
    guard(sender, RETRY, "retry.attempts=9");
    server.expect(BUSY, BUSY, BUSY, AWAY_AN_HOUR);

    assertThat(get()).isEqualTo("500 busy");
    assertThat(server.received()).hasSize(4);
  }

  @OnEachClient
  void aMethodsRetryHearsOfRetryAfterOnAnyThread(Sender sender) throws Exception {
    use(sender);
    List<Callable<String>> ways =
        List.of(
            () -> Retried.blocking(this::get),
            () -> Retried.blocking(() -> Retried.elsewhere(this::get).get()),
            () -> Retried.future(this::get).get(),
            () -> Retried.mono(this::get).block());
    for (Callable<String> way : ways) {
      server.expect(ERROR, AWAY_AN_HOUR);
      assertThat(way.call()).isEqualTo("500 busy");
      assertThat(server.received()).hasSize(2);
    }
  }

  @Test
  void aMethodThatHasLongMadeNoRequestStillWaitsAsItIsTold() throws Exception {
    use(SENDERS.get(0));
    for (int i = 0; i < 1000; i++) {
      assertThat(Retried.throwing(() -> "200 cached")).isEqualTo("200 cached");
    }
    server.expect(BUSY_A_SECOND);
    long start = System.nanoTime();

    assertThat(Retried.throwing(this::get)).isEqualTo("200 fine");
    assertThat(System.nanoTime() - start).isGreaterThan(TimeUnit.SECONDS.toNanos(1));
  }

  @Test
  void aResponseThatIsRetriedGivesItsConnectionBack() throws Exception {
    use(SENDERS.get(0));
    server.expect(ERROR, ERROR, ERROR);
    try (var pooled = HttpClients.custom().setMaxConnPerRoute(1).build();
        var last = Retried.response(pooled, uri)) {
      assertThat(EntityUtils.toString(last.getEntity())).isEqualTo("broken");
    }
    assertThat(server.received()).hasSize(3);
  }

  @OnEachClient
  void aRetryFollowsATimeout(Sender sender) throws Exception {
    guard(sender, RETRY, "retry.attempts=8", "timeout.value=250ms");
    server.expect(HANG);

    assertThat(get()).isEqualTo("200 fine");
  }

  @OnEachClient
  void theLastErrorStandsWhenRetriesRunOut(Sender sender) throws Exception {
    guard(sender, RETRY, "retry.attempts=2");
    server.expect(ERROR, ERROR);

    assertThat(get()).isEqualTo("500 broken");
    assertThat(server.received()).hasSize(2);
  }

  @OnEachClient
  void onlyAWriteThatIsIdempotentAndCanBeReplayedIsRetried(Sender sender) throws Exception {
    guard(sender, RETRY);
    server.expect(ERROR);
    assertThat(send("POST", Body.TEXT)).isEqualTo("500 broken");

    server.expect(ERROR);
    assertThat(send("PUT", Body.STREAM)).isEqualTo("500 broken");
    assertThat(Agent.INSTANCE.status().problems())
        .anyMatch(
            problem ->
                problem.message().startsWith("retry: a PUT request through " + sender.name()));

    server.expect(ERROR);
    assertThat(send("PUT", Body.TEXT)).isEqualTo(sender.replays() ? "200 fine" : "500 broken");
    assertThat(server.received()).containsOnly("PUT data");
  }

  @OnEachClient
  void aFixedAnswerStandsInForAnErrorAFaultAndATimeout(Sender sender) throws Exception {
    guard(sender, FIXED);
    long before = count(TargetStats::fallbacks);
    server.expect(NOT_FOUND, ENDLESS_ERROR, ERROR);

    assertThat(get()).isEqualTo("404 no such");
    assertThat(get()).isEqualTo(FIXED_ANSWER);
    assertThat(send("POST", Body.TEXT)).isEqualTo("500 broken");
    assertThat(Agent.under(FaultSpec.on(target()).status(502), this::get)).isEqualTo(FIXED_ANSWER);
    guard(sender, "timeout.value=100ms");
    server.expect(HANG);
    assertThat(get()).isEqualTo(FIXED_ANSWER);
    assertThat(count(TargetStats::fallbacks)).isEqualTo(before + 3);
  }

  @OnEachClient
  void aFixedAnswerNeedsNoServer(Sender sender) throws Exception {
    use(sender);
    uri = URI.create(uri.getScheme() + "://127.0.0.1:" + CLOSED_PORT + "/items");
    set(FIXED, RETRY);
    assertThat(get()).isEqualTo(FIXED_ANSWER);
    assertThatThrownBy(() -> send("POST", Body.TEXT)).isInstanceOf(ConnectException.class);

    set("fallback.status=429", "fallback.body=later");
    assertThat(send("POST", Body.STREAM)).isEqualTo("429 later");
  }

  @Test
  void aCancelledRequestGivesBackItsSlotAndIsNotRetried() {
    guard(SENDERS.get(0), "bulkhead.value=1", RETRY);
    HttpRequest request = HttpRequest.newBuilder(uri).version(HttpClient.Version.HTTP_1_1).build();
    var jdk = HttpClient.newHttpClient();
    server.expect(HANG, HANG);

    var dependent = jdk.sendAsync(request, BodyHandlers.ofString()).thenApply(response -> response);
    Agent.eventually(() -> assertThat(server.received()).hasSize(1));
    dependent.cancel(true);
    var subscription =
        reactor.netty.http.client.HttpClient.newConnection().get().uri(uri).response().subscribe();
    Agent.eventually(() -> assertThat(server.received()).hasSize(2));
    subscription.dispose();

    assertThat(stats().bulkhead().inUse()).isZero();
    assertThat(stats().outcomes().cancelled()).isEqualTo(2);
  }

  @Test
  @SuppressWarnings({"removal", "AddressSelection"}) // Many applications still use RestTemplate.
  void aRefusalThatEscapesInsideAFrameworksExceptionIsAnsweredAsOne() throws Exception {
    guard(SENDERS.get(0), "rateLimited.value=1/h", "timeout.value=100ms");
    server.expect(HANG);
    HttpServer service = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    service.createContext("/cart", exchange -> new RestTemplate().getForObject(uri, String.class));
    service.start();
    try {
      URI cart = URI.create("http://127.0.0.1:" + service.getAddress().getPort() + "/cart");
      assertThat(client.call().send("GET", cart, Body.NONE)).isEqualTo("504 Gateway Timeout");
      assertThat(client.call().send("GET", cart, Body.NONE)).isEqualTo("429 Too Many Requests");
    } finally {
      service.stop(0);
    }
  }

  private void use(Sender sender) {
    client = sender;
    server = sender.tls() ? SECURE : PLAIN;
    uri = server.uri("/items");
    server.expect();
  }

  private void guard(Sender sender, String... settings) {
    use(sender);
    set(settings);
  }

  private void set(String... settings) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      values.put(parts[0], parts[1]);
    }
    Agent.INSTANCE.set(new SettingsChange(target(), values, null, null));
  }

  private String target() {
    return "http:" + uri.getAuthority() + "/*";
  }

  private TargetStats stats() {
    return Agent.INSTANCE.targets(target()).get(0);
  }

  private long count(ToLongFunction<TargetStats> figure) {
    return figure.applyAsLong(stats());
  }

  private String get() throws Exception {
    return send("GET", Body.NONE);
  }

  private String send(String method, Body body) throws Exception {
    return client.call().send(method, uri, body);
  }

  private void assertRefused(Class<? extends Throwable> refusal) {
    assertThatThrownBy(this::get)
        .isInstanceOf(ConnectException.class)
        .hasRootCauseInstanceOf(refusal);
  }
}
