package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.CircuitOpenException;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.edge.Web.Reply;
import dev.fusebox.harness.OwnAgent;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every server passes. Each serves {@link Work} in this JVM, which runs under the agent. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class EdgeSuite {
  private static final Instance AGENT = OwnAgent.connect();

  private Server server;

  abstract Server start() throws Exception;

  @BeforeAll
  void startTheServer() throws Exception {
    server = start();
  }

  @AfterAll
  void stopTheServer() throws Exception {
    server.stop().close();
    assertThat(AGENT.status().problems()).isEmpty();
  }

  Reply get(String path, String... headers) throws Exception {
    return Web.send("GET", server.port(), path, headers);
  }

  static void assertRefused(Reply reply, int status, String outcome, String retryAfter) {
    assertThat(reply).isEqualTo(new Reply(status, outcome, retryAfter, reply.body()));
    assertThat(reply.body()).doesNotContain("secret");
  }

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
    AGENT.addFault(
        FaultSpec.on(Work.class.getName() + "#observed")
            .error(CircuitOpenException.class.getName())
            .whenHeader("x-tester=ada")
            .build());
    try {
      assertThat(get("/plain", "X-Tester", "ada").status()).isEqualTo(503);
      assertThat(get("/plain", "X-Tester", "bob").status()).isEqualTo(200);
      assertThat(get("/plain").status()).isEqualTo(200);
    } finally {
      AGENT.stopAll();
    }
  }
}
