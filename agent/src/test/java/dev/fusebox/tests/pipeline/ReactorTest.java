package dev.fusebox.tests.pipeline;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.Fallback;
import dev.fusebox.Retry;
import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.Woven;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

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

  @Test
  void eachSubscriptionTakesOneSlotAndGivesItBack() {
    Mono<String> unused = service.one(Mono.never());
    assertThat(slotsInUse("#one")).isZero();

    Disposable early = service.one(Mono.never()).subscribe();
    assertThat(slotsInUse("#one")).isEqualTo(1);
    early.dispose();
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
    source.tryEmitNext(1);
    rig().advance("1h");
    assertThat(rig().target("#many").outcomes().ok()).isEqualTo(1);
    assertThat(slotsInUse("#many")).isEqualTo(1);

    source.tryEmitNext(2);
    source.tryEmitError(new IOException());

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
