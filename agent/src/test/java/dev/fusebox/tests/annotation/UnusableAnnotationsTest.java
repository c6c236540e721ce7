package dev.fusebox.tests.annotation;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Cost;
import dev.fusebox.Fallback;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import dev.fusebox.agent.engine.Woven;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import kotlin.coroutines.Continuation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable", "FutureReturnValueIgnored"})
class UnusableAnnotationsTest {

  private static void assertUnusable(Runnable call, String... words) {
    assertThatThrownBy(call::run)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll(words);
  }

  static class Values {
    @RateLimited("1/m")
    void valid() {}

    @RateLimited("1/m")
    native void outside();

    @RateLimited("0/s")
    void zero() {}

    @RateLimited("-1/s")
    void negative() {}

    @RateLimited("NaN/s")
    void nonsense() {}

    @RateLimited("")
    void empty() {}

    @RateLimited(value = "1/s", maxWait = "9223372036854775807ms")
    void forever() {}

    @RateLimited(value = "1/s", cost = 2)
    void dear() {}

    @RateLimited(value = "1/s", per = "usr")
    void misspelt(@Key("user") String user) {}

    @RateLimited(value = "1/s", per = "user")
    void noProperty(@Key(value = "user", property = "id") String user) {}

    @RateLimited("1/s")
    void textCost(@Cost String cost) {}

    @Timeout("500")
    void unitless() {}

    @Timeout("0")
    void instant() {}

    @CircuitBreaker(failureRate = 150)
    void overHundred() {}

    @CircuitBreaker(openFor = "0")
    void neverOpen() {}

    @CircuitBreaker(failWhen = "absent")
    void noJudge() {}

    @Retry(attempts = 0)
    void never() {}

    @Bulkhead(value = 1, isolation = Bulkhead.Isolation.THREAD_POOL)
    synchronized void locked() {}

    @Timeout("1s")
    Future<String> plainFuture() {
      return null;
    }

    @RateLimited(value = "1/s", name = "api")
    void one() {}

    @RateLimited(value = "2/s", name = "api")
    void other() {}
  }

  @Test
  void eachBadValueIsNamedWithItsMethodAndTheRestOfTheClassIsGuarded() {
    Values values = new Values();

    values.valid();
    assertThatThrownBy(values::valid).isInstanceOf(RateLimitedException.class);
    assertThat(rig().problems()).anyMatch(problem -> problem.contains("#outside: a native method"));
    assertUnusable(values::zero, "Values#zero", "@RateLimited value");
    assertUnusable(values::negative, "#negative", "value");
    assertUnusable(values::nonsense, "#nonsense", "value");
    assertUnusable(values::empty, "#empty", "value");
    assertUnusable(values::forever, "#forever", "maxWait");
    assertUnusable(values::dear, "#dear", "cost");
    assertUnusable(() -> values.misspelt(""), "per", "did you mean 'user'?");
    assertUnusable(() -> values.noProperty(""), "property", "'id'");
    assertUnusable(() -> values.textCost(""), "@Cost", "int or long");
    assertUnusable(values::unitless, "@Timeout value", "unit");
    assertUnusable(values::instant, "@Timeout value", "longer than 0");
    assertUnusable(values::overHundred, "failureRate", "from 1 to 100");
    assertUnusable(values::neverOpen, "openFor");
    assertUnusable(values::noJudge, "failWhen", "boolean absent");
    assertUnusable(values::never, "attempts", "at least 1");
    assertUnusable(values::locked, "isolation", "synchronized");
    assertUnusable(values::plainFuture, "java.util.concurrent.Future", "CompletableFuture");
    assertUnusable(values::other, "name: 'api'", "Values#one");
  }

  static class Base {
    private String hidden(String given) {
      return given;
    }
  }

  static class Fallbacks extends Base {
    @Fallback("hidden")
    String inaccessible(String given) {
      return given;
    }

    @Fallback("spair")
    String misspelt(String given) {
      return given;
    }

    String spare(String given) {
      return given;
    }

    @Fallback("spare")
    static String isStatic(String given) {
      return given;
    }

    @Fallback("boxed")
    long primitive() {
      return 1;
    }

    Long boxed(Throwable cause) {
      return null;
    }

    @Fallback("fromDatabase")
    String undeclared() {
      return "";
    }

    String fromDatabase() throws SQLException {
      return "";
    }

    @Fallback("numbers")
    CompletableFuture<String> texts() {
      return null;
    }

    CompletableFuture<Integer> numbers() {
      return null;
    }

    @Fallback("itself")
    String itself() {
      return "";
    }

    @Fallback
    String nothing() {
      return "";
    }

    @Fallback(lastGood = "1m")
    String forAnybody() {
      return "";
    }

    @Transactional
    @Retry
    void writing() {}

    @Transactional(readOnly = true)
    @Retry
    String reading() {
      return "read";
    }
  }

  @Test
  void aFallbackThatCannotWorkIsReportedWithTheSignatureThatWould() {
    Fallbacks fallbacks = new Fallbacks();

    assertUnusable(
        () -> fallbacks.inaccessible(""), "is private in", "declare String hidden(String)");
    assertUnusable(
        () -> fallbacks.misspelt(""), "did you mean 'spare'?", "declare String spair(String)");
    assertUnusable(() -> Fallbacks.isStatic(""), "is not static");
    assertUnusable(fallbacks::primitive, "returns java.lang.Long", "declare long boxed()");
    assertUnusable(fallbacks::undeclared, "throws java.sql.SQLException");
    assertUnusable(fallbacks::texts, "CompletableFuture<java.lang.Integer>");
    assertUnusable(fallbacks::itself, "#itself");
    assertUnusable(fallbacks::nothing, "name the fallback method");
    assertUnusable(fallbacks::forAnybody, "@Key", "sameForAll");
  }

  @Test
  void aRetryInsideAWritingTransactionIsRefused() {
    assertUnusable(new Fallbacks()::writing, "@Retry", "@Transactional");
    assertThat(new Fallbacks().reading()).isEqualTo("read");
  }

  static class Suspending {
    @CircuitBreaker
    Object compiledByKotlin(Continuation<String> continuation) {
      return null;
    }
  }

  @Test
  void aSuspendFunctionIsRefusedWithoutTheCoroutinesLibrary() {
    assertUnusable(() -> new Suspending().compiledByKotlin(null), "kotlinx-coroutines-core");
  }

  @Test
  void aSettingCanMendAnUnusableAnnotation() {
    Values values = new Values();
    rig().set("*#unitless", "timeout", "500ms");

    values.unitless();
    assertThat(rig().problems()).noneMatch(problem -> problem.contains("#unitless"));
  }
}
