package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetStats;
import dev.fusebox.edge.Web.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** Routes as targets, on every server. */
abstract class RouteSuite extends ServerFixture {
  private static final String UNMATCHED = "route:(unmatched)";

  @Test
  void requestsShareTheRowOfTheirRouteAndOnlyA5xxFails() throws Exception {
    LongSupplier ok = rise(owners(), Outcome.OK);
    LongSupplier failed = rise(owners(), Outcome.FAILED);

    assertThat(get("/owners/1").body()).isEqualTo("owner 1");
    assertThat(get("/owners/2?page=3").body()).isEqualTo("owner 2");
    awaitCount(ok, 2);
    assertThat(get("/owners/" + Owners.MISSING).status()).isEqualTo(404);
    assertThat(statusOf("/owners/" + Owners.BROKEN)).isEqualTo(500);

    awaitCount(ok, 3);
    awaitCount(failed, 1);
  }

  @Test
  void aScanAddsOneRow() throws Exception {
    LongSupplier unmatched = rise(UNMATCHED, TargetStats::calls);
    List<String> before = routes();

    for (char letter = 'a'; letter <= 'z'; letter++) {
      assertThat(get("/nothing/" + letter + "/admin").status()).isEqualTo(404);
    }

    awaitCount(unmatched, 26);
    assertThat(routes()).isEqualTo(before);
  }

  List<String> routes() {
    return agent.targets("route:*").stream()
        .map(TargetStats::name)
        .filter(name -> !name.equals(UNMATCHED))
        .toList();
  }

  @Test
  void aFaultAnswersInTheHandlersPlace() throws Exception {
    LongSupplier injected = rise(owners(), TargetStats::injected);
    LongSupplier failed = rise(owners(), Outcome.FAILED);
    int runs = Owners.RUNS.get();
    agent.addFault(FaultSpec.on("route:GET /owners/*").status(502).body("{}").build());

    assertThat(get("/owners/1")).isEqualTo(new Reply(502, "", "", "{}"));

    assertThat(Owners.RUNS).hasValue(runs);
    awaitCount(injected, 1);
    awaitCount(failed, 1);
    assertThat(get("/plain").status()).isEqualTo(200);
  }

  @Test
  void aFaultThrowsInTheHandlersPlaceForTheTesterAlone() throws Exception {
    LongSupplier calls = rise(owners(), TargetStats::calls);
    int runs = Owners.RUNS.get();
    agent.addFault(
        FaultSpec.on(owners()).error(FaultSpec.NATURAL_ERROR).whenHeader("X-Tester=ada").build());

    assertThat(statusOf("/owners/1", "X-Tester", "ada")).isEqualTo(500);

    assertThat(Owners.RUNS).hasValue(runs);
    assertThat(get("/owners/1").status()).isEqualTo(200);
    awaitCount(calls, 2);
  }

  @Test
  void aDelayHoldsTheRequestUntilTheFaultEnds() throws Exception {
    LongSupplier calls = rise(owners(), TargetStats::calls);
    int runs = Owners.RUNS.get();
    agent.addFault(FaultSpec.on(owners()).delay(Duration.ofMinutes(4)).build());

    CompletableFuture<Reply> held = Web.sendLater("GET", server.port(), "/owners/1");
    awaitCount(() -> agent.faults().get(0).hits(), 1);
    assertThat(Owners.RUNS).hasValue(runs);
    agent.stopAll();

    assertThat(held.get().body()).isEqualTo("owner 1");
    awaitCount(calls, 1);
  }

  /** The status of a request whose handler throws. */
  int statusOf(String path, String... headers) throws Exception {
    return get(path, headers).status();
  }
}
