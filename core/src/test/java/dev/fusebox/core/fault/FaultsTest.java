package dev.fusebox.core.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.KafkaCommand;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.time.SystemTimer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FaultsTest {
  private static final long MILLI = 1_000_000;
  private static final AtomicBoolean INITIALISED = new AtomicBoolean();

  private final AtomicLong now = new AtomicLong(Long.MAX_VALUE - MILLI);
  private final EventLog events = new EventLog();
  private final Faults faults = new Faults(now::get, events);
  private final FaultPoint find = point("a.Orders#find(long)");

  static final class NotAnException {
    static {
      INITIALISED.set(true);
    }
  }

  private FaultPoint point(String name) {
    FaultPoint point = new FaultPoint(name, name, new Meter());
    faults.register(point);
    return point;
  }

  private static FaultBuilder onFind() {
    return FaultSpec.on("a.Orders#find");
  }

  private Fault add(FaultBuilder fault) {
    return faults.add(fault.build());
  }

  private List<Injection> draw(int attempts) {
    return IntStream.range(0, attempts).mapToObj(i -> find.inject(null)).toList();
  }

  private long hits(int attempts) {
    return draw(attempts).stream().filter(Objects::nonNull).count();
  }

  @Test
  void aFaultCoversTargetsThatAppearLaterAndNoOthers() {
    add(FaultSpec.on("a.*#save").naturalError());

    assertThat(point("a.Orders#save(Order)").inject(null)).isNotNull();
    assertThat(find.hasFaults()).isFalse();
    assertThat(faults.list().get(0).matched()).containsExactly("a.Orders#save(Order)");
  }

  @Test
  void aMisspeltMethodShowsThatItMatchesNothing() {
    Fault fault = add(FaultSpec.on("a.Orders#fnid").naturalError());

    assertThat(hits(10)).isZero();
    assertThat(fault.matched()).isEmpty();
  }

  @Test
  void zeroPerCentNeverHitsAndAHundredAlwaysDoes() {
    add(onFind().naturalError().percent(0));
    assertThat(hits(10_000)).isZero();

    add(onFind().naturalError().percent(100));
    assertThat(hits(10_000)).isEqualTo(10_000);
    assertThat(faults.list()).extracting(Fault::hits).containsExactly(0L, 10_000L);
  }

  @Test
  void callsBeyondTheCapacityWaitForTheirTurn() {
    add(onFind().delay(Duration.ofMillis(100)).capacity(2));

    assertThat(draw(5))
        .extracting(hit -> hit.delayNanos() / MILLI)
        .containsExactly(100L, 100L, 200L, 200L, 300L);
    now.addAndGet(150 * MILLI);
    assertThat(draw(2)).extracting(hit -> hit.delayNanos() / MILLI).containsExactly(150L, 250L);
    now.addAndGet(1_000 * MILLI);
    assertThat(draw(2)).extracting(hit -> hit.delayNanos() / MILLI).containsExactly(100L, 100L);
  }

  @Test
  void aCapacityNeedsADelayAndAtLeastOneWorker() {
    assertThatThrownBy(() -> onFind().capacity(4).build()).hasMessageContaining("needs a delay");
    assertThatThrownBy(() -> onFind().capacity(0)).hasMessageContaining("capacity: allow from 1");
  }

  @Test
  void aSeedRepeatsTheSameHitsAndDelays() {
    List<List<Long>> runs = new ArrayList<>();
    for (int run = 0; run < 2; run++) {
      add(onFind().delay(Duration.ofMillis(100)).jitter(Duration.ofMillis(50)).percent(30).seed(7));
      runs.add(draw(2_000).stream().map(hit -> hit == null ? 0 : hit.delayNanos()).toList());
      faults.stopAll();
    }

    assertThat(runs.get(0)).isEqualTo(runs.get(1));
    assertThat(runs.get(0).stream().filter(delay -> delay != 0))
        .hasSizeBetween(520, 680)
        .allMatch(delay -> delay >= 50 * MILLI && delay <= 150 * MILLI)
        .anyMatch(delay -> delay < 60 * MILLI)
        .anyMatch(delay -> delay > 140 * MILLI);
  }

  @Test
  void firstHitsExactlyThatManyAcrossThreads() {
    add(onFind().naturalError().first(1_000));

    assertThat(IntStream.range(0, 8).parallel().mapToLong(i -> hits(2_000)).sum()).isEqualTo(1_000);
  }

  @Test
  void nthCountsOnlyMatchingCallsAndHitsOne() {
    FaultPoint cache = point("redis:cache:6379");
    add(FaultSpec.on("redis:*").naturalError().command("GET").nth(2));

    assertThat(List.of("SET", "GET", "SET", "GET", "GET"))
        .map(command -> cache.inject(CallFacts.redis(command)) != null)
        .containsExactly(false, false, false, true, false);
  }

  @Test
  void downIsForEveryCallOfADependency() {
    assertThatThrownBy(() -> add(FaultSpec.on("jdbc:*").down(true).whenHeader("X-Tester=ann")))
        .hasMessageContaining("whenHeader and down")
        .hasMessageContaining("shared pools");
    assertThatThrownBy(() -> add(onFind().down(true))).hasMessageContaining("down needs a target");
  }

  @Test
  void aDelayAndAnErrorFromTwoFaultsBothApply() {
    add(onFind().naturalError());
    add(onFind().delay(Duration.ofMillis(100)));

    assertThat(draw(100)).allMatch(hit -> hit.hasError() && hit.delayNanos() == 100 * MILLI);
  }

  @Test
  void aLeaseRunsOutUnlessItIsRenewed() throws Exception {
    String id = add(onFind().hang(true).lease(Duration.ofSeconds(10)).note("trial")).id();
    now.addAndGet(9_000 * MILLI);
    assertThat(faults.renew(id, null).remainingMillis()).isEqualTo(10_000);
    now.addAndGet(9_999 * MILLI);
    Injection held = find.inject(null);
    assertThat(held.await(0)).isFalse();

    now.addAndGet(MILLI);
    assertThat(find.inject(null)).as("even before the tick").isNull();
    faults.tick(now.get());

    assertThat(held.await(held.delayNanos())).isTrue();
    assertThat(faults.ended()).extracting(Fault::hits).containsExactly(1L);
    assertThat(events.after(1))
        .extracting(Event::message)
        .containsExactly("Fault " + id + " expired after 1 hit (trial).");
    assertThatThrownBy(() -> faults.renew(id, null)).isInstanceOf(NotFoundException.class);
  }

  @Test
  void noCallBegunAfterStopAllIsFaulted() {
    add(onFind().naturalError());
    AtomicBoolean stopped = new AtomicBoolean();
    List<CompletableFuture<Long>> callers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      callers.add(
          CompletableFuture.supplyAsync(
              () -> {
                while (!stopped.get()) {
                  find.inject(null);
                }
                return hits(1_000);
              },
              task -> new Thread(task).start()));
    }

    faults.stopAll();
    stopped.set(true);

    assertThat(callers).allMatch(caller -> caller.join() == 0);
    assertThat(faults.stopAlls()).isEqualTo(1);
  }

  @Test
  void endingAFaultWakesAsynchronousCallsOnAnotherThread() {
    try (SystemTimer timer = new SystemTimer()) {
      String id = add(onFind().hang(true)).id();
      CompletableFuture<Thread> woken =
          find.inject(null).hold(timer).thenApply(unused -> Thread.currentThread());
      assertThat(woken).isNotDone();

      faults.remove(id);

      assertThat(woken.join()).isNotSameAs(Thread.currentThread());
    }
  }

  @Test
  void aFaultHeldToAHeaderSparesOtherRequests() {
    add(onFind().naturalError().whenHeader("X-Tester = ada"));

    assertThat(hits(1)).as("outside any request").isZero();
    for (String tester : List.of("ada", "adam")) {
      try (Scope request = requestFrom(tester).context().enter()) {
        assertThat(hits(1)).isEqualTo(tester.equals("ada") ? 1 : 0);
      }
    }
  }

  private static InboundRequest requestFrom(String tester) {
    return new InboundRequest(name -> name.equalsIgnoreCase("X-Tester") ? tester : null);
  }

  @Test
  void aFaultOnATopicHitsOnlyTheCommandsThatCanTakeIt() {
    FaultPoint resetting = point("kafka:orders");
    FaultPoint repeating = point("kafka:mails");
    add(FaultSpec.on("kafka:orders").reset(true));
    add(FaultSpec.on("kafka:mails").twice(true));

    assertThat(KafkaCommand.values())
        .filteredOn(command -> resetting.inject(CallFacts.kafka(command)) != null)
        .containsExactly(KafkaCommand.SEND);
    assertThat(KafkaCommand.values())
        .filteredOn(command -> repeating.inject(CallFacts.kafka(command)) != null)
        .containsExactly(KafkaCommand.POLL);
  }

  @Test
  void matchersChooseAmongAClientsCalls() {
    FaultPoint http = point("http:points:80/points/*");
    FaultPoint redis = point("redis:cache:6379");
    add(FaultSpec.on("*").naturalError().method("post").path("/points/*/Spend"));
    add(FaultSpec.on("*").naturalError().command("get"));

    assertThat(http.inject(CallFacts.http("POST", "/points/7/Spend"))).isNotNull();
    assertThat(http.inject(CallFacts.http("GET", "/points/7/Spend"))).isNull();
    assertThat(http.inject(CallFacts.http("POST", "/points/7/spend"))).isNull();
    assertThat(redis.inject(CallFacts.redis("GET"))).isNotNull();
    assertThat(redis.inject(CallFacts.redis("SET"))).isNull();
    assertThat(find.hasFaults()).isFalse();
  }

  @Test
  void aFaultThatCannotHitItsKindOfTargetIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(onFind().status(503)))
        .withMessageContaining("status 503 needs a target that starts with route:, http: or grpc:");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(FaultSpec.on("route:GET /owners").reset(true)))
        .withMessageContaining("reset needs a target that starts with http:, grpc:");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(FaultSpec.on("redis:*").naturalError().verb("select")))
        .withMessageContaining("verb needs a target that starts with jdbc:");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(FaultSpec.on("tcp:*").truncate(true)))
        .withMessageContaining("truncate needs a target that starts with http:");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(FaultSpec.on("grpc:*").drip(Duration.ofSeconds(3))))
        .withMessageContaining("drip 3s needs a target that starts with http:");
  }

  @Test
  void aNamedErrorIsMadeAfreshEvenWithoutASimpleConstructor() {
    add(onFind().error(UncheckedIOException.class.getName()));

    Throwable first = find.inject(null).error(null, IllegalStateException::new);
    assertThat(first)
        .isInstanceOf(UncheckedIOException.class)
        .hasCauseInstanceOf(IOException.class);
    assertThat(find.inject(null).error(null, IllegalStateException::new)).isNotSameAs(first);
  }

  @Test
  void aClassThatIsNoExceptionIsRefusedWithoutBeingInitialised() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(onFind().error(NotAnException.class.getName())))
        .withMessageContaining("is not a Throwable");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> add(onFind().error("IOExcepton")))
        .withMessageContaining("has no class IOExcepton");

    assertThat(INITIALISED).isFalse();
    assertThat(faults.list()).isEmpty();
  }
}
