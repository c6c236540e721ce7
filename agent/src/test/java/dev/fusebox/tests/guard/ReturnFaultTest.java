package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Fallback;
import dev.fusebox.Observed;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.FaultSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@ExtendWith(Woven.class)
class ReturnFaultTest {
  static class Stock {
    int runs;

    @Observed
    int count() {
      return ++runs;
    }

    @Observed
    void touch() {
      runs++;
    }

    @Observed
    List<String> names() {
      return List.of("real");
    }

    @Observed
    CompletableFuture<Optional<Long>> later() {
      return CompletableFuture.completedFuture(Optional.of(1L));
    }

    @Observed
    Mono<Long> mono() {
      return Mono.just(1L);
    }

    @Observed
    Flux<Long> flux() {
      return Flux.just(1L);
    }

    @Fallback(lastGood = "1h", sameForAll = true)
    String price() {
      return "real";
    }
  }

  private final Stock stock = new Stock();

  private static void inject(String method, String literal) {
    rig().faults.add(FaultSpec.on("*$Stock#" + method).returns(literal).build());
  }

  @Test
  void theValueTakesTheBodysPlace() {
    inject("count", "-1");
    inject("touch", "null");
    inject("names", "empty");

    stock.touch();

    assertThat(stock.count()).isEqualTo(-1);
    assertThat(stock.names()).isEmpty();
    assertThat(stock.runs).isZero();
    assertThat(rig().target("#count").injected()).isEqualTo(1);
    assertThat(rig().target("#count").sent()).isZero();
  }

  @Test
  void anAsynchronousMethodCompletesWithIt() {
    inject("later", "empty");
    inject("mono", "7");
    inject("flux", "empty");

    assertThat(stock.later().join()).isEmpty();
    assertThat(stock.mono().block()).isEqualTo(7);
    assertThat(stock.flux().collectList().block()).isEmpty();
  }

  @Test
  void itCanHitOnlyTheSecondCall() {
    rig().faults.add(FaultSpec.on("*$Stock#count").returns("0").nth(2).build());

    assertThat(List.of(stock.count(), stock.count(), stock.count())).containsExactly(1, 0, 2);
  }

  @Test
  void aMethodThatCannotReturnItIsLeftAlone() {
    inject("*", "empty");

    assertThat(stock.names()).isEmpty();
    assertThat(stock.count()).isEqualTo(1);
    assertThat(rig().target("#count").injected()).isZero();
  }

  @Test
  void itIsNeverKeptAsTheLastGoodResult() {
    var unused = stock.price();
    inject("price", "forged");
    assertThat(stock.price()).isEqualTo("forged");

    rig().faults.stopAll();
    rig().faults.add(FaultSpec.on("*$Stock#price").naturalError().build());

    assertThat(stock.price()).isEqualTo("real");
  }

  @Test
  void aNullInJsonIsTheValueNull() {
    Map<String, Object> fields = new HashMap<>(Map.of("target", "*$Stock#names"));
    fields.put("return", null);
    rig().faults.add(FaultSpec.of(fields));

    assertThat(stock.names()).isNull();
  }

  @Test
  void aDependencyCannotTakeIt() {
    assertThatThrownBy(() -> rig().faults.add(FaultSpec.on("jdbc:*").returns("null").build()))
        .hasMessage("return null needs a method, and jdbc:* is not one");
  }
}
