package dev.fusebox.tests.async;

import static dev.fusebox.tests.async.Agent.guard;
import static dev.fusebox.tests.async.Agent.inject;
import static dev.fusebox.tests.async.Agent.until;
import static dev.fusebox.tests.async.Work.DONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.fusebox.BulkheadFullException;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.InjectedFaultException;
import dev.fusebox.TimedOutException;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetStats;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * What holds for every kind of asynchronous method, under the packaged agent. A subclass has a
 * method {@code fetch(Work)} of its kind, and a fallback {@code spare(Work, Throwable)}.
 */
@ExtendWith(Agent.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
public abstract class AsyncSuite {
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  private final String fetch = getClass().getName() + "#fetch";
  private Work work;
  private TargetStats before;

  /** Calls {@code fetch} without blocking. Cancelling the result cancels the call. */
  protected abstract CompletableFuture<String> call(Work work);

  @BeforeAll
  void everyCallIsCountedOnce() {
    for (int i = 0; i < Agent.PAST_THE_SAMPLE; i++) {
      Work each = new Work();
      CompletableFuture<String> answer = call(each);
      each.run(0).complete(DONE);
      assertThat(answer.join()).isEqualTo(DONE);
    }
    until(() -> Agent.target(fetch).calls() >= Agent.PAST_THE_SAMPLE);
    assertThat(Agent.target(fetch).calls()).isEqualTo(Agent.PAST_THE_SAMPLE);
  }

  @BeforeEach
  void startAfresh() {
    work = new Work();
    before = Agent.target(fetch);
  }

  private long counted(Outcome outcome) {
    return Agent.target(fetch).outcomes().get(outcome) - before.outcomes().get(outcome);
  }

  private int slotsInUse() {
    return Agent.target(fetch).bulkhead().inUse();
  }

  private static Throwable failureOf(CompletableFuture<?> answer) {
    Throwable failure = answer.handle((value, thrown) -> thrown).join();
    return failure instanceof CompletionException ? failure.getCause() : failure;
  }

  @Test
  void aCallHoldsItsSlotAndIsNotJudgedUntilItsWorkEnds() {
    guard(fetch, "bulkhead=1");
    CompletableFuture<String> first = call(work);
    CompletableFuture<String> run = work.run(0);

    assertThat(failureOf(call(work))).isInstanceOf(BulkheadFullException.class);
    assertThat(counted(Outcome.OK)).isZero();
    run.complete(DONE);

    assertThat(first.join()).isEqualTo(DONE);
    assertThat(counted(Outcome.OK)).isEqualTo(1);
    assertThat(work.runs).hasSize(1);
    until(() -> slotsInUse() == 0);
  }

  @Test
  void failuresReachTheCallerAndOpenTheBreaker() {
    guard(fetch, "circuitBreaker.minCalls=2", "circuitBreaker.openFor=1h");
    for (int i = 0; i < 2; i++) {
      CompletableFuture<String> answer = call(work);
      work.run(i).completeExceptionally(new IOException("down"));
      assertThat(failureOf(answer)).isInstanceOf(IOException.class).hasMessage("down");
    }

    assertThat(failureOf(call(work))).isInstanceOf(CircuitOpenException.class);
    assertThat(counted(Outcome.FAILED)).isEqualTo(2);
  }

  @Test
  void aRetryRunsTheBodyAgainAndThenTheFallbackGetsTheCause() {
    guard(fetch, "retry.attempts=2", "retry.backoff=1ms", "fallback=spare");
    CompletableFuture<String> answer = call(work);
    work.run(0).completeExceptionally(new IllegalStateException());
    work.run(1).completeExceptionally(new IOException());
    work.run(2).complete(DONE);

    assertThat(answer.join()).isEqualTo(DONE);
    assertThat(work.fallbackCauses).containsExactly(IOException.class);
    assertThat(counted(Outcome.FAILED)).isEqualTo(1);
    assertThat(Agent.target(fetch).retries() - before.retries()).isEqualTo(1);
  }

  @Test
  void aTimeoutCancelsTheWork() {
    guard(fetch, "timeout=30ms");

    assertThat(failureOf(call(work))).isInstanceOf(TimedOutException.class);
    until(() -> work.runs.stream().allMatch(CompletableFuture::isCancelled));
    assertThat(counted(Outcome.TIMED_OUT)).isEqualTo(1);
  }

  @Test
  void cancellingCancelsTheWorkFreesItsSlotAndIsNoFailure() {
    guard(fetch, "bulkhead=1", "retry.attempts=2", "fallback=spare");
    cancelOneCall();
  }

  @Test
  void soItDoesUnderATimeout() {
    guard(fetch, "bulkhead=1", "timeout=1h", "fallback=spare");
    cancelOneCall();
  }

  private void cancelOneCall() {
    CompletableFuture<String> answer = call(work);
    CompletableFuture<String> run = work.run(0);
    answer.cancel(true);

    until(() -> run.isCancelled() && counted(Outcome.CANCELLED) == 1 && slotsInUse() == 0);
    assertThat(work.runs).hasSize(1);
  }

  @Test
  void aQueuedCallBlocksNobodyAndNeverRunsIfItIsCancelled() {
    guard(fetch, "bulkhead=1", "bulkhead.queue=2", "bulkhead.maxWait=1h");
    CompletableFuture<String> first = call(work);
    CompletableFuture<String> run = work.run(0);
    Work cancelled = new Work();
    call(cancelled).cancel(true);
    until(() -> counted(Outcome.CANCELLED) == 1);
    CompletableFuture<String> last = call(work);

    run.complete(DONE);
    work.run(1).complete(DONE);

    assertThat(List.of(first.join(), last.join())).containsOnly(DONE);
    assertThat(cancelled.runs).isEmpty();
  }

  @Test
  void aFaultDelaysACallAndThenFailsItInPlaceOfTheBody() {
    inject(FaultSpec.on(fetch).delay(Duration.ofMillis(20)).naturalError());

    assertThat(failureOf(call(work))).isInstanceOf(InjectedFaultException.class);
    assertThat(work.runs).isEmpty();
  }

  @Test
  void aCallerCanLeaveACallThatAFaultHangs() {
    inject(FaultSpec.on(fetch).hang(true));
    call(work).cancel(true);

    until(() -> counted(Outcome.CANCELLED) == 1);
    assertThat(work.runs).isEmpty();
  }

  @Test
  void theRequestFollowsTheCallToItsFallback() throws IOException {
    guard(fetch, "fallback=spare");
    inject(
        FaultSpec.on(fetch).delay(Duration.ofMillis(1)).naturalError().whenHeader("X-Tester=ada"));
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    AtomicReference<Work> current = new AtomicReference<>();
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(call(current.get()).join().equals(DONE) ? 204 : 500, -1);
          }
        });
    server.start();
    try {
      assertThat(outcome(server, current, "ada", false)).isEqualTo("degraded");
      assertThat(current.get().fallbackCauses).containsExactly(InjectedFaultException.class);
      assertThat(outcome(server, current, "bob", false)).isEmpty();
      assertThat(outcome(server, current, "bob", true)).isEqualTo("degraded");
    } finally {
      server.stop(0);
    }
  }

  private static String outcome(
      HttpServer server, AtomicReference<Work> current, String tester, boolean failsOnce) {
    Work each = new Work();
    current.set(each);
    URI uri = URI.create("http://localhost:" + server.getAddress().getPort() + "/");
    CompletableFuture<HttpResponse<Void>> response =
        CLIENT.sendAsync(
            HttpRequest.newBuilder(uri).header("X-Tester", tester).build(),
            HttpResponse.BodyHandlers.discarding());
    if (failsOnce) {
      each.run(0).completeExceptionally(new IOException());
    }
    each.run(failsOnce ? 1 : 0).complete(DONE);
    assertThat(response.join().statusCode()).isEqualTo(204);
    return response.join().headers().firstValue("Fusebox-Outcome").orElse("");
  }
}
