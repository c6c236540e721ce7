package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.Fallback;
import dev.fusebox.Observed;
import dev.fusebox.Retry;
import dev.fusebox.agent.engine.Woven;
import dev.fusebox.control.Wire;
import dev.fusebox.core.request.RequestContext;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Mono;

/** Which method calls which, with no route and no request. */
@ExtendWith(Woven.class)
class WiringTest {
  public static class Shop {
    @Observed
    public void page(int times) {
      for (int i = 0; i < times; i++) {
        row();
      }
    }

    @Observed
    public void row() {
      query();
      query();
    }

    @Observed
    public String query() {
      return "row";
    }

    @Retry(attempts = 3, backoff = "1ms")
    @Fallback("cached")
    public String failing() {
      throw new IllegalStateException(query());
    }

    String cached() {
      row();
      return "cached";
    }

    @Observed
    public Mono<String> flow() {
      return step().flatMap(unused -> Mono.fromSupplier(this::query));
    }

    @Fallback("spareStep")
    public Mono<String> step() {
      return Mono.fromRunnable(this::row).then(Mono.error(new IllegalStateException()));
    }

    Mono<String> spareStep() {
      return Mono.fromRunnable(() -> page(0)).thenReturn("spare");
    }
  }

  private final Shop shop = new Shop();

  private static List<String> wires(String method) {
    return rig().target("#" + method).wires().stream()
        .map(w -> w.source() + " " + w.to().replaceAll(".*#", "") + " " + w.perCall())
        .toList();
  }

  @Test
  void eachCallIsCreditedToItsDirectCaller() {
    shop.page(12);

    assertThat(wires("page")).containsExactly("BODY row 12.0");
    assertThat(wires("row")).containsExactly("BODY query 2.0");
    assertThat(RequestContext.current()).isNull();
  }

  @Test
  void aWireThatOneCallIn13UsesShowsWithin100Calls() {
    for (int i = 1; i <= 100; i++) {
      shop.page(i % 13 == 0 ? 1 : 0);
    }

    assertThat(wires("page")).containsExactly("BODY row 0.07");
  }

  @Test
  void aBusyMethodIsSampledAndAnEndlessOneIsGivenUp() {
    for (int i = 0; i < 1_000; i++) {
      shop.row();
    }
    assertThat(rig().target("#row").wires()).extracting(Wire::callerCalls).containsExactly(100L);

    shop.page(100_000);
    assertThat(rig().target("#page").wires().get(0).calls()).isBetween(300L, 1_000L);
  }

  @Test
  void retriesCountAndAFallbackHasWiresOfItsOwn() {
    shop.failing();

    assertThat(wires("failing")).containsExactly("BODY query 3.0", "FALLBACK row 1.0");
    assertThat(RequestContext.current()).isNull();
  }

  @Test
  void aSubscriptionIsCreditedToTheMethodThatMadeItsPublisher() {
    assertThat(shop.flow().block()).isEqualTo("row");

    assertThat(wires("flow")).containsExactly("BODY step 1.0", "BODY query 1.0");
    assertThat(wires("step")).containsExactly("BODY row 1.0", "FALLBACK page 1.0");
  }
}
