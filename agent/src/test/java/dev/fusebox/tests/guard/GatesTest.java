package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.RateLimitedException;
import dev.fusebox.TimedOutException;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.gate.CallSource;
import dev.fusebox.core.gate.Gate;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.guard.fallback.FixedAnswer;
import dev.fusebox.core.target.Targets;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Guards on routes and dependencies, driven as a hook drives them. */
@ExtendWith(Woven.class)
class GatesTest {
  private record Request(String httpMethod, String key) implements CallSource {
    @Override
    public String header(String name) {
      return name.equals("X-Key") ? key : null;
    }
  }

  private static GateCall begin(String target, String method) {
    return rig().gate(target).begin(new Request(method, "one"), true);
  }

  /** One call whose every attempt gets this status. */
  private static GateCall call(String target, String method, int status) {
    GateCall call = begin(target, method);
    while (!call.isDone() && call.admit()) {
      call.answered(status, method.equals("GET"));
    }
    return call;
  }

  @Test
  void aRuleReachesATargetThatAppearsLater() {
    rig().set("route:/owners/*", "rateLimited", "1/h");

    assertThat(call("route:GET /owners/{id}", "GET", 200).outcome()).isEqualTo(Outcome.OK);
    GateCall refused = call("route:GET /owners/{id}", "GET", 200);

    assertThat(refused.outcome()).isEqualTo(Outcome.LIMITED);
    assertThat(refused.attempts()).isZero();
    assertThat(refused.retryAfterNanos()).isEqualTo(Duration.ofHours(1).toNanos());
    assertThat(refused.ownException()).isInstanceOf(RateLimitedException.class);
    assertThat(call("route:GET /owners/new", "GET", 200).outcome()).isEqualTo(Outcome.OK);
    assertThat(rig().gate("route:GET /vets")).isNull();
  }

  @Test
  void eachHeaderValueHasItsOwnLimit() throws IOException {
    rig().load("targets: {'route:GET /a': {rateLimited: {value: 1/h, per: header.X-Key}}}");
    Gate gate = rig().gate("route:GET /a");

    assertThat(
            Stream.of("one", "two", "one")
                .map(key -> gate.begin(new Request("GET", key), true).admit()))
        .containsExactly(true, true, false);
  }

  @Test
  void theDependenciesOfOneHostShareABreaker() {
    rig().set("http:*", "circuitBreaker.window", "2");
    call("http:a:80/x", "GET", 503);
    call("http:a:80/y", "GET", 503);

    assertThat(call("http:a:80/z", "GET", 200).outcome()).isEqualTo(Outcome.OPEN);
    assertThat(call("http:b:80/x", "GET", 200).outcome()).isEqualTo(Outcome.OK);
    assertThat(rig().target("a:80/x").breaker().state()).isEqualTo(BreakerState.OPEN);
  }

  @Test
  void aNameJoinsHosts() throws IOException {
    rig().load("targets: {'http:*': {rateLimited: {value: 1/h, name: all}}}");
    call("http:a:80/x", "GET", 200);

    assertThat(call("http:b:80/x", "GET", 200).outcome()).isEqualTo(Outcome.LIMITED);
  }

  @Test
  void dependenciesThatHaveNoRowAreStillGuarded() {
    for (int host = 0; host < Targets.MAX_CLIENTS; host++) {
      var unused = rig().gate("http:host" + host + ":80/");
    }
    rig().set("http:late*", "rateLimited", "1/h");
    call("http:late:80/x", "GET", 200);

    assertThat(call("http:late:80/y", "GET", 200).outcome()).isEqualTo(Outcome.LIMITED);
    assertThat(call("http:later:80/y", "GET", 200).outcome()).isEqualTo(Outcome.OK);
  }

  @Test
  void aClientErrorIsNoFailureAndIsNeverReplaced() throws IOException {
    rig().load("targets: {'route:*': {circuitBreaker: {window: 2}, fallback: {body: '[]'}}}");
    for (int i = 0; i < 5; i++) {
      assertThat(call("route:GET /a", "GET", 404).fixedAnswer()).isNull();
    }

    FixedAnswer answer = call("route:GET /a", "GET", 500).fixedAnswer();
    assertThat(answer)
        .extracting("status", "body", "contentType")
        .containsExactly(200, "[]", "application/json");
  }

  @Test
  void aFixedSuccessAnswersAWriteOnlyIfTheSettingNamesItsMethod() throws IOException {
    rig()
        .load(
            """
        targets:
          route:/a: {fallback: {status: 200}}
          route:POST /b: {fallback: {status: 202}}
          http:c:80/*: {fallback: {status: 200, methods: [put]}}
        """);

    assertThat(call("route:POST /a", "POST", 500).fixedAnswer()).isNull();
    assertThat(call("route:POST /b", "POST", 500).fixedAnswer().status()).isEqualTo(202);
    assertThat(call("http:c:80/x", "POST", 500).fixedAnswer()).isNull();
    assertThat(call("http:c:80/x", "PUT", 500).fixedAnswer()).isNotNull();
  }

  @Test
  void onlyWhatMayBeRepeatedIsRetried() {
    rig().set("http:a:80/*", "retry.attempts", "3");

    GateCall read = call("http:a:80/x", "GET", 503);

    assertThat(read.attempts()).isEqualTo(3);
    assertThat(read.ownException()).isNull();
    assertThat(call("http:a:80/x", "POST", 503).attempts()).isEqualTo(1);
  }

  @Test
  void aTimeoutStopsTheThreadAndLeavesNoInterrupt() {
    rig().set("tcp:a:1", "timeout", "1s");
    GateCall call = begin("tcp:a:1", "");
    assertThat(call.admit()).isTrue();
    call.limitThread();

    assertThatThrownBy(() -> rig().sleep("5s")).isInstanceOf(InterruptedException.class);
    call.ended(new IOException("closed"), false);

    assertThat(rig().elapsedMillis()).isEqualTo(1000);
    assertThat(call.ownException()).isInstanceOf(TimedOutException.class);
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void aQueuedCallWaitsWithoutAThreadAndMayLeave() throws IOException {
    rig().load("targets: {'grpc:*': {bulkhead: {value: 1, queue: 2}}}");
    Gate gate = rig().gate("grpc:a.B/C");
    GateCall first = gate.begin(CallSource.NONE, false);
    assertThat(first.admitLater()).isCompletedWithValue(true);
    CompletableFuture<Boolean> leaving = gate.begin(CallSource.NONE, false).admitLater();
    CompletableFuture<Boolean> staying = gate.begin(CallSource.NONE, false).admitLater();

    leaving.cancel(false);
    assertThat(staying).isNotDone();
    first.ended(null, false);

    assertThat(staying).isCompletedWithValue(true);
    assertThat(rig().target("a.B/C").bulkhead()).isEqualTo(new BulkheadStats(1, 1, 0));
  }

  @Test
  void whatCannotWorkIsRefusedByName() {
    String[][] refused = {
      {"jdbc:*", "retry", "true", "retry cannot be set on jdbc:*"},
      {"route:/a", "retry", "true", "retry cannot be set"},
      {"http:a/*", "priority", "LOW", "priority cannot be set"},
      {"http:a/*", "bulkhead.per", "ip", "bulkhead.per cannot be set"},
      {"route:/a", "fallback", "other", "fallback.value cannot be set"},
      {"redis:*", "fallback.status", "200", "fallback cannot be set"},
      {"a.B#c", "fallback.status", "200", "it works on route:, http:"},
      {"*:a", "timeout", "1s", "could be any kind"},
      {"route:/a", "fallback.status", "99", "from 200 to 599"},
    };
    for (String[] row : refused) {
      assertThatThrownBy(() -> rig().set(row[0], row[1], row[2])).hasMessageContaining(row[3]);
    }
    assertThatThrownBy(() -> rig().load("targets: {'route:/a': {bulkhead: {value: 1, per: user}}}"))
        .hasMessageContaining("write ip, header.NAME or path.NAME");
    assertThatThrownBy(
            () -> rig().load("targets: {'route:GET /{id}': {bulkhead: {value: 1, per: path.x}}}"))
        .hasMessageContaining("no path variable 'x'");
  }

  @Test
  void aPatternForMethodsReachesNoDependency() {
    rig().set("*Service*", "timeout", "1s");

    assertThat(rig().gate("grpc:a.Service/Get")).isNull();
  }
}
