package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.Bulkhead;
import dev.fusebox.BulkheadFullException;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.Fallback;
import dev.fusebox.InjectedFaultException;
import dev.fusebox.Observed;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.Retry;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.tester.Testers;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Mono;

/** A fault that is held to a header, beside requests that do not carry it. */
@ExtendWith(Woven.class)
@SuppressWarnings({"FutureReturnValueIgnored", "try"})
class HeldFaultsTest {
  static class Service {
    @CircuitBreaker(window = "2", openFor = "10s", probes = 1)
    String points(Callable<String> body) throws Exception {
      return body.call();
    }

    @CircuitBreaker(window = "2")
    Mono<String> lazyPoints() {
      return Mono.just("ok");
    }

    @RateLimited("2/h")
    String limited() {
      return "ok";
    }

    @Bulkhead(1)
    CompletableFuture<String> walled(Callable<CompletableFuture<String>> body) throws Exception {
      return body.call();
    }

    @Observed
    CompletableFuture<String> beneath(CompletableFuture<String> work) {
      return work;
    }

    @Retry(attempts = 2, backoff = "0s", budget = 0)
    String retried(Callable<String> body) throws Exception {
      return body.call();
    }

    @Fallback(lastGood = "1h", sameForAll = true)
    String price() throws Exception {
      return price.call();
    }
  }

  private static Callable<String> price;
  private final Service service = new Service();

  private static <T> T as(String tester, Callable<T> call) throws Exception {
    InboundRequest request =
        new InboundRequest(name -> name.equalsIgnoreCase("X-Tester") ? tester : null);
    try (Scope serving = request.context().enter()) {
      return call.call();
    }
  }

  private static String holdToAnn(FaultBuilder fault) {
    return rig().faults.add(fault.whenHeader("X-Tester=ann").build()).id();
  }

  private static String outage() throws SocketException {
    throw new SocketException();
  }

  private Throwable pointsAs(String tester) {
    return catchThrowable(() -> as(tester, () -> service.points(() -> "ok")));
  }

  private static CompletableFuture<String> done() {
    return CompletableFuture.completedFuture("ok");
  }

  @Test
  void aTesterOpensOnlyTheirOwnBreakerAndSeesItRecover() {
    String id = holdToAnn(FaultSpec.on("*#points").naturalError());
    assertThat(pointsAs("ann")).isInstanceOf(InjectedFaultException.class);
    assertThat(pointsAs("ann")).isInstanceOf(InjectedFaultException.class);

    assertThat(pointsAs("ann")).isInstanceOf(CircuitOpenException.class);
    assertThat(pointsAs("bob")).isNull();
    assertThat(pointsAs(null)).isNull();
    assertThat(rig().eventTypes()).noneMatch(type -> type.name().startsWith("BREAKER"));
    assertThat(rig().target("#points").calls()).isEqualTo(5);
    assertThat(rig().testersTarget("#points").calls()).isEqualTo(3);
    assertThat(rig().testersTarget("#points").injected()).isEqualTo(2);
    assertThat(rig().testersTarget("#points").breaker().state()).isEqualTo(BreakerState.OPEN);

    rig().faults.remove(id);
    rig().advance("5s");
    assertThat(pointsAs("ann")).isInstanceOf(CircuitOpenException.class);
    rig().advance("5s");
    assertThat(pointsAs("ann")).isNull();
    rig().advance("1s");
    assertThat(rig().faults.testers().all()).isEmpty();
  }

  @Test
  void aPublisherTakesTheBreakerOfEachSubscriber() throws Exception {
    holdToAnn(FaultSpec.on("*#lazyPoints").naturalError());
    Mono<String> kept = as("ann", service::lazyPoints);
    for (int i = 0; i < 3; i++) {
      var unused = catchThrowable(() -> as("ann", kept::block));
    }
    assertThat(rig().testersTarget("#lazyPoints").outcomes().open()).isOne();
    assertThat(kept.block()).isEqualTo("ok");
  }

  @Test
  void aRequestThatBeganBeforeTheFaultIsNotHit() throws Exception {
    rig().faults.add(FaultSpec.on("*#limited").naturalError().whenHeader("X-Tester=bob").build());
    Callable<String> body =
        () -> {
          holdToAnn(FaultSpec.on("*#limited").naturalError());
          return service.limited();
        };
    assertThat(as("ann", () -> service.points(body))).isEqualTo("ok");
  }

  @Test
  void aTesterObeysTheSharedBreakerAndNeverProbesIt() {
    holdToAnn(FaultSpec.on("*#points").naturalError());
    for (int i = 0; i < 2; i++) {
      var unused = catchThrowable(() -> service.points(HeldFaultsTest::outage));
    }
    assertThat(pointsAs("ann")).isInstanceOf(CircuitOpenException.class);
    rig().advance("10s");
    assertThat(pointsAs("ann")).isInstanceOf(InjectedFaultException.class);
    assertThat(pointsAs(null)).isNull();
    assertThat(rig().target("#points").breaker().state()).isEqualTo(BreakerState.CLOSED);
  }

  @Test
  void aTesterObeysTheSharedLimit() throws Exception {
    holdToAnn(FaultSpec.on("*#points").naturalError());
    service.limited();
    as("ann", service::limited);
    assertThatThrownBy(() -> as("ann", service::limited)).isInstanceOf(RateLimitedException.class);
    assertThat(rig().testersTarget("#limited").outcomes().ok()).isOne();
  }

  @Test
  void aTestersGuardsFollowAChangeOfSettings() {
    holdToAnn(FaultSpec.on("*#points").naturalError());
    pointsAs("ann");
    pointsAs("ann");
    rig().set("*#points", "circuitBreaker.openFor", "1s");
    assertThat(pointsAs("ann")).isInstanceOf(CircuitOpenException.class);
    rig().advance("1s");
    assertThat(pointsAs("ann")).isInstanceOf(InjectedFaultException.class);
  }

  @Test
  void aHangOfTheMethodFillsOnlyTheTestersBulkhead() throws Exception {
    hangFillsOnlyTheTestersBulkhead("*#walled");
  }

  @Test
  void aHangBeneathTheMethodFillsOnlyTheTestersBulkhead() throws Exception {
    hangFillsOnlyTheTestersBulkhead("*#beneath");
  }

  private void hangFillsOnlyTheTestersBulkhead(String target) throws Exception {
    String id = holdToAnn(FaultSpec.on(target).hang(true));
    CompletableFuture<String> annsWork = new CompletableFuture<>();
    CompletableFuture<String> hung =
        as("ann", () -> service.walled(() -> service.beneath(annsWork)));
    assertRefused(as("ann", () -> service.walled(HeldFaultsTest::done)));
    CompletableFuture<String> othersWork = new CompletableFuture<>();
    assertThat(service.walled(() -> othersWork)).isNotDone();

    rig().faults.remove(id);
    rig().advance("1s");
    assertThat(annsWork.getNumberOfDependents()).as("it waits for a real slot").isZero();
    othersWork.complete("ok");
    rig().advance("1s");
    rig().until(() -> annsWork.getNumberOfDependents() > 0);
    assertRefused(service.walled(HeldFaultsTest::done));

    annsWork.complete("late");
    assertThat(hung.join()).isEqualTo("late");
    assertThat(rig().target("#walled").bulkhead().inUse()).isZero();
  }

  @Test
  void aTesterIsRefusedWhileOthersFillTheBulkhead() throws Exception {
    holdToAnn(FaultSpec.on("*#points").naturalError());
    service.walled(CompletableFuture::new);
    assertRefused(as("ann", () -> service.walled(HeldFaultsTest::done)));
    assertThat(rig().testersTarget("#walled").bulkhead().inUse()).isZero();
  }

  private static void assertRefused(CompletableFuture<String> call) {
    assertThatThrownBy(() -> call.getNow("running"))
        .hasCauseInstanceOf(BulkheadFullException.class);
  }

  @Test
  void aTesterSpendsOnlyTheirOwnRetryBudget() {
    holdToAnn(FaultSpec.on("*#retried").naturalError());
    for (int i = 0; i < 30; i++) {
      var unusedOwn = catchThrowable(() -> as("ann", () -> service.retried(() -> "ok")));
    }
    var unused = catchThrowable(() -> service.retried(HeldFaultsTest::outage));
    assertThat(rig().testersTarget("#retried").retries()).isEqualTo(10);
    assertThat(rig().target("#retried").retries()).isEqualTo(11);
  }

  @Test
  void aTesterStartsWithTheLastGoodResultsAndNeverChangesThem() throws Exception {
    price = () -> "real";
    service.price();
    holdToAnn(FaultSpec.on("*#points").naturalError());
    price = HeldFaultsTest::outage;
    assertThat(as("ann", service::price)).isEqualTo("real");
    price = () -> "made up";
    as("ann", service::price);
    System.gc();

    price = HeldFaultsTest::outage;
    assertThat(service.price()).isEqualTo("real");
    assertThat(as("ann", service::price)).isEqualTo("made up");
  }

  @Test
  void aTesterWhoNeverReturnsIsForgotten() {
    String id = holdToAnn(FaultSpec.on("*#points").naturalError());
    pointsAs("ann");
    pointsAs("ann");
    rig().faults.remove(id);
    rig().advance("9m");
    assertThat(rig().faults.testers().all()).hasSize(1);
    rig().advance("2m");
    assertThat(rig().faults.testers().all()).isEmpty();
  }

  @Test
  void aLeaseKeepsATesterWithNoFaultAndThereAreOnlySoMany() {
    Testers testers = rig().faults.testers();
    for (int i = 0; i < Testers.MAX_TESTERS; i++) {
      testers.keep(new TesterLease(new TesterHeader("X-Tester", "" + i), Duration.ofSeconds(8)));
    }
    rig().advance("7s");
    assertThatThrownBy(() -> holdToAnn(FaultSpec.on("*").hang(true)))
        .hasMessageContaining("100 different headers");
    assertThat(rig().faults.list()).isEmpty();
    testers.keep(new TesterLease(TesterHeader.parse("x-tester=0"), Instance.ENDING_LEASE));
    assertThat(testers.all()).hasSize(99);
    rig().advance("1s");
    assertThat(testers.all()).isEmpty();
  }
}
