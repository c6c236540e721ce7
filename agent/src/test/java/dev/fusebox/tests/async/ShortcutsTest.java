package dev.fusebox.tests.async;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.RateLimited;
import dev.fusebox.RejectedException;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.Outcome;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Mono;

/**
 * Most calls take a shortcut past the state machine. Watching for slow calls forces a twin method
 * through all of it, and both must then treat every call alike.
 */
@ExtendWith(Woven.class)
class ShortcutsTest {
  @RateLimited(value = "8/s", burst = 4)
  @CircuitBreaker(window = "6", minCalls = 4, openFor = "1s", probes = 2)
  public static class Twins {
    public String quick(Supplier<String> body) {
      return body.get();
    }

    public String full(Supplier<String> body) {
      return body.get();
    }

    public CompletableFuture<String> quickLater(Supplier<String> body) {
      return CompletableFuture.completedFuture(body).thenApply(Supplier::get);
    }

    public CompletableFuture<String> fullLater(Supplier<String> body) {
      return CompletableFuture.completedFuture(body).thenApply(Supplier::get);
    }

    public Mono<String> quickMono(Supplier<String> body) {
      return Mono.fromSupplier(body).switchIfEmpty(Mono.never());
    }

    public Mono<String> fullMono(Supplier<String> body) {
      return Mono.fromSupplier(body).switchIfEmpty(Mono.never());
    }
  }

  private final Twins twins = new Twins();
  private final Random random = new Random(11);

  @Test
  void withALimitAndABreaker() {
    compare();
  }

  @Test
  void withABulkheadThatANestedCallFindsFull() {
    rig().set("*Twins#*", "bulkhead", "1");
    compare();
    assertThat(rig().target("#quick").outcomes().full()).isPositive();
  }

  @Test
  void withATimeoutAroundABulkhead() {
    rig().set("*Twins#*", "timeout", "1d");
    rig().set("*Twins#*", "bulkhead", "1");
    compare();
    assertThat(rig().target("#quick").outcomes().full()).isPositive();
  }

  @Test
  void withALowPriority() {
    rig().set("*Twins#*", "priority", "LOW");
    compare();
    assertThat(rig().target("#quick").outcomes().shed()).isPositive();
  }

  private void compare() {
    rig().set("*Twins#full*", "circuitBreaker.slowCall", "1d");
    for (int call = 0; call < 3_000; call++) {
      rig().advance(random.nextInt(200) + "ms");
      int fate = random.nextInt(10);
      String quick = ending(() -> twins.quick(body(fate, () -> twins.quick(() -> "inner"))));
      String full = ending(() -> twins.full(body(fate, () -> twins.full(() -> "inner"))));
      String quickLater = ending(() -> twins.quickLater(body(fate, () -> "inner")).join());
      String fullLater = ending(() -> twins.fullLater(body(fate, () -> "inner")).join());
      String quickMono = subscription(twins::quickMono, fate);
      String fullMono = subscription(twins::fullMono, fate);
      assertThat(List.of(quick, quickLater, quickMono))
          .as("call %d", call)
          .isEqualTo(List.of(full, fullLater, fullMono));
    }

    assertThat(rig().target("#quick").outcomes()).isEqualTo(rig().target("#full").outcomes());
    assertThat(rig().target("#quickLater").outcomes())
        .isEqualTo(rig().target("#fullLater").outcomes());
    assertThat(rig().target("#quickMono").outcomes())
        .isEqualTo(rig().target("#fullMono").outcomes());
    assertThat(rig().target("#quickMono").outcomes().cancelled()).isPositive();
    for (Outcome outcome : List.of(Outcome.OK, Outcome.FAILED, Outcome.OPEN)) {
      assertThat(rig().target("#quick").outcomes().get(outcome)).as("%s", outcome).isPositive();
    }
  }

  /** Subscribes, and cancels if there is no answer at once. */
  private static String subscription(Function<Supplier<String>, Mono<String>> method, int fate) {
    Supplier<String> nested = () -> method.apply(() -> "inner").block();
    CompletableFuture<String> answer =
        method.apply(fate == 4 ? () -> null : body(fate, nested)).toFuture();
    answer.cancel(true);
    return ending(answer::join);
  }

  private static Supplier<String> body(int fate, Supplier<String> nested) {
    return () -> {
      if (fate < 3) {
        throw new IllegalStateException();
      }
      return fate == 3 ? nested.get() : "fine";
    };
  }

  private static String ending(Supplier<String> call) {
    try {
      return call.get();
    } catch (RuntimeException e) {
      Throwable cause = e instanceof CompletionException ? e.getCause() : e;
      return cause.getClass()
          + (cause instanceof RejectedException refusal ? " " + refusal.retryAfter() : "");
    }
  }
}
