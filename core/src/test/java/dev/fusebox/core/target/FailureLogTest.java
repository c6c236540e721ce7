package dev.fusebox.core.target;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FailureStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.InboundRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureLogTest {
  private static final FailureCause ERROR = FailureCause.status(500);

  private final Target stock = target("http:stock:80/items");
  private final Target cart = target("route:GET /cart");
  private final InboundRequest request = new InboundRequest(name -> null);

  @Test
  void aRunKeepsItsStartUntilAMinutePassesWithoutAFailure() {
    stock.ended(ERROR, null, at(0));
    stock.ended(ERROR, null, at(50));
    stock.ended(ERROR, null, at(100));
    assertThat(stock.failures.stats(at(100)))
        .extracting(FailureStats::count, run -> run.last() - run.since())
        .containsExactly(tuple(3L, 100_000L));
    assertThat(stock.failures.stats(at(161))).isEmpty();

    stock.ended(ERROR, null, at(161));
    assertThat(stock.failures.stats(at(161))).extracting(FailureStats::count).containsExactly(1L);
  }

  @Test
  void aRunThatTheTargetRecoveredFromDoesNotDateTheNextOutage() {
    stock.ended(ERROR, null, at(0));
    stock.failures.sweep(stock.meter(), at(1));
    stock.failures.sweep(stock.meter(), at(20));
    assertThat(stock.failures.stats(at(20))).as("while nothing has succeeded").hasSize(1);

    stock.meter().record(Outcome.OK, 1);
    stock.failures.sweep(stock.meter(), at(21));
    stock.ended(ERROR, null, at(30));
    assertThat(stock.failures.stats(at(30)))
        .extracting(FailureStats::count, run -> run.last() - run.since())
        .containsExactly(tuple(1L, 0L));
  }

  @Test
  void endlessKindsAreBoundedAndDoNotPushOutTheCommonOne() {
    for (int i = 0; i < 1_000; i++) {
      stock.ended(ERROR, null, 2L * i);
      stock.ended(new FailureCause(FailureCause.Kind.EXCEPTION, "Error" + i), null, 2L * i + 1);
    }
    assertThat(stock.failures.stats(at(1))).hasSize(FailureStats.MAX_LISTED);
    assertThat(stock.failures.stats(at(1)).get(0).count()).isEqualTo(1_000);
  }

  @Test
  void aDependencyIsBlamedOnlyIfItFailedDuringTheCallAndHasNotAnsweredSince() {
    stock.ended(ERROR, request, at(2));
    cart.failed(FailureCause.status(501), request, at(1), at(3));
    cart.failed(FailureCause.status(502), request, at(3), at(4));
    stock.ended(ERROR, request, at(4));
    stock.ended(null, request, at(5));
    cart.failed(FailureCause.status(503), request, at(1), at(6));

    assertThat(cart.failures.stats(at(6)))
        .extracting(run -> run.cause().detail(), FailureStats::dependency)
        .containsExactly(tuple("501", stock.name()), tuple("502", null), tuple("503", null));
  }

  @Test
  void aMethodThatFailsByItselfIsBlamedInPlaceOfAnEarlierFailureThatWasSurvived() {
    Target query = target("shop.Database#query");
    Target checkout = target("shop.Orders#checkout");
    stock.ended(ERROR, request, at(1));
    query.failed(ERROR, request, at(3), at(4));
    checkout.failed(ERROR, request, at(2), at(5));
    cart.failed(ERROR, request, at(0), at(6));

    assertThat(List.of(query, checkout, cart))
        .extracting(target -> target.failures.stats(at(6)).get(0).dependency())
        .containsExactly(null, query.name(), query.name());
  }

  @Test
  void aCallHangsOnlyWhileItHoldsUpItsRequest() {
    HangWatch watch = new HangWatch();
    request.route(cart);
    watch.watch(request, at(0));
    watch.tick(stock, at(4));
    assertThat(stock.failures.stats(at(4))).isEmpty();

    watch.tick(stock, at(5));
    assertThat(cart.failures.stats(at(5)))
        .extracting(run -> run.cause().kind(), FailureStats::dependency)
        .containsExactly(tuple(FailureCause.Kind.HANGING, stock.name()));

    request.end();
    watch.tick(stock, at(8));
    assertThat(stock.failures.stats(at(8))).isEmpty();
  }

  private static Target target(String name) {
    return new Target(name, name, new Meter());
  }

  private static long at(long seconds) {
    return SECONDS.toNanos(seconds);
  }
}
