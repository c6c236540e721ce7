package dev.fusebox.tests.async;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.Fallback;
import dev.fusebox.Observed;
import dev.fusebox.Retry;
import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.OtherThread;
import dev.fusebox.agent.engine.Woven;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.reactivestreams.Subscription;
import reactor.core.Disposable;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
class ReactorTest {
  static class Service {
    @Bulkhead(1)
    @Timeout("100ms")
    Mono<String> one(Mono<String> source) {
      return source;
    }

    @Bulkhead(1)
    @Timeout("100ms")
    @CircuitBreaker(minCalls = 3)
    Flux<Integer> many(Supplier<Flux<Integer>> source) {
      return source.get();
    }

    @Retry(backoff = "0")
    @Fallback("spare")
    Flux<Integer> sturdy(Flux<Integer> source) {
      return source;
    }

    @Bulkhead(10_000)
    Flux<Integer> roomy(Flux<Integer> source) {
      return source;
    }

    @Observed
    Mono<String> observed(Supplier<Mono<String>> source) {
      return source.get();
    }

    Flux<Integer> spare() {
      return Flux.just(-1, -2);
    }
  }

  private final Service service = new Service();

  private static int slotsInUse(String method) {
    return rig().target(method).bulkhead().inUse();
  }

  /** Everything that a publisher has signalled so far. */
  private static List<Object> watch(Flux<?> publisher) {
    List<Object> signals = new ArrayList<>();
    publisher.subscribe(
        signals::add, failure -> signals.add(failure.getClass()), () -> signals.add("end"));
    return signals;
  }

  /** A subscriber that asks for nothing until it is told to. */
  private static final class Idle extends BaseSubscriber<Object> {
    final List<Object> signals = new ArrayList<>();

    @Override
    protected void hookOnSubscribe(Subscription subscription) {}

    @Override
    protected void hookOnNext(Object element) {
      signals.add(element);
    }

    @Override
    protected void hookOnComplete() {
      signals.add("end");
    }
  }

  @Test
  void aSubscriberThatAsksLateIsNotTimedOutAndMissesNothing() {
    Idle ofMono = service.one(Mono.just("x")).subscribeWith(new Idle());
    Idle ofFlux = service.many(() -> Flux.just(1)).subscribeWith(new Idle());
    rig().advance("1h");
    assertThat(ofMono.signals).isEmpty();
    assertThat(ofFlux.signals).isEmpty();

    OtherThread.run(() -> ofMono.request(1));
    OtherThread.run(() -> ofFlux.request(1));

    assertThat(ofMono.signals).containsExactly("x", "end");
    assertThat(ofFlux.signals).containsExactly(1, "end");
    assertThat(rig().target("#many").outcomes().ok()).isEqualTo(1);
    assertThat(rig().pendingAlarms()).isZero();
  }

  @Test
  void anObservedCallThatGivesNoPublisherTakesNoTime() {
    rig().advance("1m");
    assertThat(service.observed(() -> null)).isNull();
    assertThatThrownBy(() -> service.observed(() -> Mono.just(null)))
        .isInstanceOf(NullPointerException.class);

    assertThat(rig().target("#observed").latency().count()).isEqualTo(2);
    assertThat(rig().target("#observed").latency().max()).isLessThan(1);
  }

  @Test
  void anElementThatNobodyWillSeeIsDiscardedOnce() {
    List<Object> discarded = new ArrayList<>();
    Mono<String> one = service.one(Mono.just("x")).doOnDiscard(Object.class, discarded::add);
    Flux<Integer> many =
        service.many(() -> Flux.range(1, 5)).doOnDiscard(Object.class, discarded::add);

    one.subscribeWith(new Idle()).dispose();
    many.subscribeWith(new Idle()).dispose();

    assertThat(discarded).containsExactly("x", 1);
    assertThat(slotsInUse("#many")).isZero();
  }

  @Test
  void streamsThatCrossThreadsLoseNoElementAndNoSlot() {
    Random random = new Random(3);
    int streams = 2_000;
    Flux.range(0, streams)
        .flatMap(
            unused -> {
              int size = random.nextInt(6);
              int taken = 1 + random.nextInt(6);
              List<Integer> expected = IntStream.range(0, Math.min(size, taken)).boxed().toList();
              return service
                  .roomy(Flux.range(0, size).subscribeOn(Schedulers.parallel()))
                  .publishOn(Schedulers.parallel(), 1 + random.nextInt(3))
                  .take(taken)
                  .collectList()
                  .doOnNext(got -> assertThat(got).isEqualTo(expected));
            })
        .blockLast(Duration.ofMinutes(1));

    rig().until(() -> slotsInUse("#roomy") == 0);
    assertThat(rig().target("#roomy").outcomes().ok()).isEqualTo(streams);
  }

  @Test
  void eachSubscriptionTakesOneSlotAndGivesItBack() {
    Mono<String> unused = service.one(Mono.never());
    assertThat(slotsInUse("#one")).isZero();

    Disposable early = service.one(Mono.never()).subscribe();
    assertThat(slotsInUse("#one")).isEqualTo(1);
    OtherThread.run(early::dispose);
    assertThat(slotsInUse("#one")).isZero();

    Mono<String> twice = service.one(Mono.just("x"));
    twice.subscribe().dispose();
    assertThat(twice.block()).isEqualTo("x");
    assertThat(slotsInUse("#one")).isZero();
    assertThat(rig().target("#one").outcomes().ok()).isEqualTo(2);
    assertThat(rig().target("#one").outcomes().cancelled()).isEqualTo(1);
  }

  @Test
  void aTimeoutCancelsTheSubscriptionAndSoFreesItsSlot() {
    AtomicBoolean cancelled = new AtomicBoolean();
    List<Object> signals =
        watch(service.one(Mono.<String>never().doOnCancel(() -> cancelled.set(true))).flux());
    rig().advance("100ms");

    assertThat(signals).containsExactly(TimedOutException.class);
    assertThat(cancelled).isTrue();
    assertThat(slotsInUse("#one")).isZero();
  }

  @Test
  void theSubscribersContextAndEmptinessPassThrough() {
    Mono<String> user = Mono.deferContextual(context -> Mono.just(context.get("user")));
    Flux<Integer> id = Flux.deferContextual(context -> Flux.just(context.<Integer>get("id")));

    assertThat(service.one(user).contextWrite(context -> context.put("user", "ann")).block())
        .isEqualTo("ann");
    assertThat(watch(service.many(() -> id).contextWrite(context -> context.put("id", 7))))
        .containsExactly(7, "end");
    assertThat(watch(service.one(Mono.empty()).flux())).containsExactly("end");
    assertThat(watch(service.many(Flux::empty))).containsExactly("end");
  }

  @Test
  void aFluxIsJudgedAtItsFirstSignalAndHoldsItsSlotToTheEnd() {
    Sinks.Many<Integer> source = Sinks.many().unicast().onBackpressureBuffer();
    List<Object> signals = watch(service.many(source::asFlux));
    OtherThread.run(() -> source.tryEmitNext(1));
    rig().advance("1h");
    assertThat(rig().target("#many").outcomes().ok()).isEqualTo(1);
    assertThat(slotsInUse("#many")).isEqualTo(1);

    OtherThread.run(() -> source.tryEmitNext(2));
    OtherThread.run(() -> source.tryEmitError(new IOException()));

    assertThat(signals).containsExactly(1, 2, IOException.class);
    assertThat(slotsInUse("#many")).isZero();
  }

  @Test
  void aFluxKeepsItsBackpressureAndStopsWhenCancelled() {
    AtomicInteger made = new AtomicInteger();
    Flux<Integer> endless = Flux.generate(sink -> sink.next(made.incrementAndGet()));

    assertThat(watch(service.many(() -> endless).take(3))).containsExactly(1, 2, 3, "end");
    assertThat(made).hasValue(3);
    assertThat(slotsInUse("#many")).isZero();
  }

  @Test
  void aFluxIsRetriedAndReplacedOnlyBeforeItsFirstElement() {
    List<Object> early = watch(service.sturdy(Flux.error(new IOException())));
    List<Object> late =
        watch(service.sturdy(Flux.just(1).concatWith(Flux.error(new IOException()))));
    rig().advance("1s");

    assertThat(early).containsExactly(-1, -2, "end");
    assertThat(late).containsExactly(1, IOException.class);
    assertThat(rig().target("#sturdy").retries()).isEqualTo(2);
  }

  @Test
  void throwsAndRefusalsComeThroughThePublisherAndNullLeaksNothing() {
    assertThat(watch(service.one(null).flux())).containsExactly("end");
    assertThat(slotsInUse("#one")).isZero();
    for (int i = 0; i < 3; i++) {
      assertThat(
              watch(
                  service.many(
                      () -> {
                        throw new IllegalStateException();
                      })))
          .containsExactly(IllegalStateException.class);
    }

    assertThat(watch(service.many(Flux::empty))).containsExactly(CircuitOpenException.class);
  }
}
