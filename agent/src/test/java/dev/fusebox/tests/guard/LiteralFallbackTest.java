package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Observed;
import dev.fusebox.agent.engine.Woven;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@ExtendWith(Woven.class)
class LiteralFallbackTest {
  @SuppressWarnings("DoNotCallSuggester") // Their fallbacks answer.
  static class Down {
    @Observed
    static List<String> list() {
      throw new IllegalStateException();
    }

    @Observed
    static int count() {
      throw new IllegalStateException();
    }

    @Observed
    static String text() {
      throw new IllegalStateException();
    }

    @Observed
    static CompletableFuture<Optional<Long>> later() {
      return CompletableFuture.failedFuture(new IllegalStateException());
    }

    @Observed
    static Mono<Long> mono() {
      return Mono.error(new IllegalStateException());
    }

    @Observed
    static Flux<Long> flux() {
      return Flux.error(new IllegalStateException());
    }
  }

  private static void set(String method, String literal) {
    var unused = new Down();
    rig().set("*$Down#" + method, "fallback.return", literal);
  }

  @Test
  void eachCallerGetsAnEmptyListOfItsOwn() {
    set("list", "empty");
    Down.list().add("mine");

    assertThat(Down.list()).isEmpty();
    assertThat(rig().target("#list").fallbacks()).isEqualTo(2);
  }

  @Test
  void aLiteralTakesTheResultsType() {
    set("count", "-1");
    set("text", "null");
    set("later", "empty");
    set("mono", "7");
    set("flux", "empty");

    assertThat(Down.count()).isEqualTo(-1);
    assertThat(Down.text()).isNull();
    assertThat(Down.later().join()).isEmpty();
    assertThat(Down.mono().block()).isEqualTo(7);
    assertThat(Down.flux().collectList().block()).isEmpty();
  }

  @Test
  void whatTheMethodCannotReturnIsRefused() {
    assertThatThrownBy(() -> set("count", "null")).hasMessageContaining("int cannot be null");
    assertThatThrownBy(() -> set("count", "1.5")).hasMessageContaining("does not fit");
    assertThatThrownBy(() -> set("list", "3")).hasMessageContaining("has no literal");
    assertThatThrownBy(() -> set("flux", "3")).hasMessageContaining("can only be empty");
  }
}
