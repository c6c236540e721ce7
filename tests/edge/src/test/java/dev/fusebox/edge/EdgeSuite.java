package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.CircuitOpenException;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.edge.Web.Reply;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** What every server passes. Each serves {@link Work} in this JVM. */
abstract class EdgeSuite extends GuardSuite {
  @Test
  void aRateLimitLeavesAs429WithTheTimeToWait() throws Exception {
    Reply reply = get("/limited");

    assertRefused(reply, 429, "limited", reply.retryAfter());
    assertThat(Integer.parseInt(reply.retryAfter())).isBetween(2_400, 3_600);
  }

  @Test
  void aTimeoutLeavesAs504() throws Exception {
    assertRefused(get("/slow"), 504, "timedOut", "");
  }

  @Test
  void anOpenBreakerLeavesAs503AndItsWaitIsRoundedUp() throws Exception {
    assertRefused(get("/open"), 503, "open", "3");
    assertRefused(Web.send("HEAD", server.port(), "/open"), 503, "open", "3");
  }

  @Test
  void aRefusalFromAFutureIsStillARefusal() throws Exception {
    assertRefused(get("/wrapped"), 503, "full", "");
  }

  @Test
  void aFallbackMarksItsOwnResponseAndNotTheNext() throws Exception {
    assertThat(get("/degraded")).isEqualTo(new Reply(200, "degraded", "", "spare true"));
    for (int i = 0; i < 20; i++) {
      assertThat(get("/plain")).isEqualTo(new Reply(200, "", "", "fine false"));
    }
  }

  @Test
  void aFaultHeldToAHeaderHitsOnlyRequestsThatCarryIt() throws Exception {
    agent.addFault(
        FaultSpec.on(Work.class.getName() + "#observed")
            .error(CircuitOpenException.class.getName())
            .whenHeader("x-tester=ada")
            .build());
    assertThat(get("/plain", "X-Tester", "ada").status()).isEqualTo(503);
    assertThat(get("/plain", "X-Tester", "bob").status()).isEqualTo(200);
    assertThat(get("/plain").status()).isEqualTo(200);
  }

  @Test
  void aRefusalLogsNothingAndCountsOnItsRoute() throws Exception {
    LongSupplier limited =
        () ->
            agent.targets("route:*").stream().mapToLong(route -> route.outcomes().limited()).sum();
    long before = limited.getAsLong();

    assertThat(get("/open").status()).isEqualTo(503);
    assertThat(get("/limited").status()).isEqualTo(429);

    awaitCount(limited, before + 1);
    assertThat(Logs.WARNINGS.take()).isEmpty();
  }
}
