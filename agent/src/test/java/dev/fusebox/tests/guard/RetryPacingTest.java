package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Retry;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.gate.CallSource;
import dev.fusebox.core.gate.GateCall;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What a retry judges to have failed, how long it pauses, and when its time is up. */
@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable", "FutureReturnValueIgnored"})
class RetryPacingTest {
  /** Each answer is a word; "fail" and "bug" are thrown, and a number asks for so many seconds. */
  @Retry(failWhen = "isBad", retryAfter = "pause", backoff = "0")
  static class Service {
    private final List<Long> startedAt = new ArrayList<>();
    private Iterator<String> answers;

    private String next() {
      startedAt.add(rig().elapsedMillis());
      String answer = answers.next();
      if (answer.equals("fail") || answer.equals("bug")) {
        throw new IllegalStateException(answer);
      }
      return answer;
    }

    public String blocking() {
      return next();
    }

    public CompletableFuture<String> future() {
      return CompletableFuture.completedFuture(next());
    }

    public Mono<String> mono() {
      return Mono.fromSupplier(this::next);
    }

    public boolean isBad(String answer) {
      return !answer.equals("good");
    }

    public boolean isBad(Throwable thrown) {
      return thrown.getMessage().equals("fail");
    }

    public Duration pause(String answer) {
      return answer.matches("-?\\d+") ? Duration.ofSeconds(Long.parseLong(answer)) : null;
    }

    public Duration pause(Throwable thrown) {
      return Duration.ofSeconds(1);
    }
  }

  enum Style {
    BLOCKING,
    FUTURE,
    MONO;

    String method() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static class Others {
    @Retry(attempts = 100, backoff = "0", maxDuration = "1s")
    String slow(List<Long> startedAt) throws IOException {
      startedAt.add(rig().elapsedMillis());
      rig().advance("400ms");
      throw new IOException("down");
    }

    @Retry(failWhen = "absent")
    void noJudge() {}

    @Retry(retryAfter = "toString")
    void noPause() {}

    @Retry(maxDuration = "0")
    void noTime() {}

    @Retry(failWhen = "isBad")
    Flux<String> stream() {
      return Flux.empty();
    }

    boolean isBad(String answer) {
      return true;
    }
  }

  private final Service service = new Service();

  private String call(Style style, String... answers) {
    service.startedAt.clear();
    service.answers = List.of(answers).iterator();
    if (style == Style.BLOCKING) {
      return service.blocking();
    }
    CompletableFuture<String> reply =
        style == Style.FUTURE ? service.future() : service.mono().toFuture();
    rig().advance("1m");
    return reply.join();
  }

  private List<Long> seconds() {
    long first = service.startedAt.get(0);
    return service.startedAt.stream().map(millis -> Math.round((millis - first) / 1e3)).toList();
  }

  private static void set(Style style, String key, String value) {
    rig().set("*Service#" + style.method(), key, value);
  }

  @Test
  void aBadResultIsRetriedAndTheLastStands() {
    for (Style style : Style.values()) {
      assertThat(call(style, "bad", "fail", "good")).isEqualTo("good");
      assertThat(call(style, "fail", "bad", "worse")).isEqualTo("worse");

      var stats = rig().target("#" + style.method());
      assertThat(List.of(stats.outcomes().ok(), stats.outcomes().failed(), stats.retries()))
          .containsExactly(1L, 1L, 4L);
      assertThat(rig().names())
          .noneMatch(name -> name.endsWith("#pause") || name.endsWith("#isBad"));
    }
  }

  @Test
  void anExceptionThatIsJudgedNoFailureIsNotRetried() {
    for (Style style : Style.values()) {
      assertThatThrownBy(() -> call(style, "bad", "bug")).hasMessageEndingWith("bug");
      assertThat(service.startedAt).hasSize(2);
    }
  }

  @Test
  void aMethodGivesThePauseUpToMaxBackoff() {
    for (Style style : Style.values()) {
      assertThat(call(style, "2", "fail", "good")).isEqualTo("good");
      assertThat(seconds()).containsExactly(0L, 2L, 3L);

      assertThat(call(style, "-5", "3")).isEqualTo("3");
      assertThat(seconds()).containsExactly(0L, 0L);
      assertThat(call(style, "9223372036854775807")).isEqualTo("9223372036854775807");
    }
  }

  @Test
  void maxDurationAllowsLongerPausesWhileItLasts() {
    for (Style style : Style.values()) {
      call(style, "good");
      set(style, "retry.maxDuration", "10s");

      assertThat(call(style, "6", "5")).isEqualTo("5");
      assertThat(seconds()).containsExactly(0L, 6L);
    }
  }

  @Test
  void aResultStandsIfItsRetryIsRefused() {
    for (Style style : Style.values()) {
      call(style, "good");
      set(style, "rateLimited", "1/h");

      assertThat(call(style, "bad")).isEqualTo("bad");
      assertThat(rig().target("#" + style.method()).outcomes().failed()).isOne();
    }
  }

  @Test
  void aRetryThatQueuesPastMaxDurationNeverStarts() {
    for (Style style : Style.values()) {
      call(style, "good");
      set(style, "retry.maxDuration", "2s");
      set(style, "rateLimited", "1/30s");
      set(style, "rateLimited.maxWait", "1m");
      long before = rig().elapsedMillis();

      assertThat(call(style, "bad")).isEqualTo("bad");
      assertThat(service.startedAt).hasSize(1);
      assertThat(rig().elapsedMillis() - before)
          .isEqualTo(style == Style.BLOCKING ? 2_000 : 60_000);
    }
  }

  @Test
  void maxDurationCountsTheAttemptsOwnTime() {
    List<Long> startedAt = new ArrayList<>();
    assertThatThrownBy(() -> new Others().slow(startedAt)).hasMessage("down");
    assertThat(startedAt).containsExactly(0L, 400L, 800L);
  }

  @Test
  void aDependencyIsRetriedAfterA429WhichItsBreakerDoesNotCount() {
    rig().set("http:api:80/*", "retry.maxDuration", "1m");
    rig().set("http:api:80/*", "circuitBreaker.minCalls", "1");
    GateCall call = rig().gate("http:api:80/a").begin(CallSource.NONE, true);

    while (!call.isDone() && call.admit()) {
      call.askedToRetry(429, Duration.ofSeconds(40).toNanos(), true);
    }

    assertThat(call.attempts()).isEqualTo(2);
    assertThat(rig().elapsedMillis()).isEqualTo(40_000);
    assertThat(call.outcome()).isEqualTo(Outcome.OK);
    assertThat(call.ownException()).isNull();
  }

  @Test
  void whatCannotWorkIsRefusedByName() {
    Others others = new Others();
    assertThatThrownBy(others::noJudge).hasMessageContaining("failWhen: declare boolean absent");
    assertThatThrownBy(others::noPause)
        .hasMessageContaining("retryAfter: declare Duration toString");
    assertThatThrownBy(others::noTime)
        .hasMessageContaining("maxDuration: it must be longer than 0");
    assertThatThrownBy(others::stream).hasMessageContaining("failWhen: a stream");
    for (String key : List.of("retry.failWhen", "retry.retryAfter", "circuitBreaker.per")) {
      assertThatThrownBy(() -> rig().set("http:api:80/*", key, "x"))
          .hasMessageContaining(key.substring(key.indexOf('.') + 1));
    }
  }
}
