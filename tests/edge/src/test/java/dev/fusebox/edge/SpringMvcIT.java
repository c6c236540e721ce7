package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.Outcome;
import dev.fusebox.edge.container.SpringServer;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class SpringMvcIT extends HandlerSuite {
  @Override
  Server start() throws Exception {
    return SpringServer.start();
  }

  @Test
  void aFutureThatIsRefusedLeavesAs503() throws Exception {
    assertRefused(get("/refusedLater"), 503, "open", "3");
  }

  @Test
  void theGuardsCoverAModelAttributeMethod() throws Exception {
    set("route:GET /prepared", "rateLimited.value=1/h", "timeout.value=20ms");

    assertRefused(get("/prepared?owner=" + Owners.STUCK), 504, "timedOut", "");
    int runs = Owners.RUNS.get();
    assertThat(get("/prepared?owner=1").status()).isEqualTo(429);

    assertThat(Owners.RUNS).hasValue(runs);
  }

  @Test
  void aTimeoutLeavesAnAnswerThatHasBegunAlone() throws Exception {
    Web.Reply reply;
    int timeout = 50;
    // On a busy machine the answer may not begin in time.
    do {
      timeout *= 2;
      set("route:GET /download", "timeout.value=" + timeout + "ms");
      reply = get("/download?millis=" + 2 * timeout);
    } while (reply.status() == 504);

    assertThat(reply).isEqualTo(new Web.Reply(200, "", "", "first last"));
  }

  @Test
  void aFailureKeepsTheClassOfAnExceptionThatSpringHandled() throws Exception {
    LongSupplier failed = rise("route:GET /prepared", Outcome.FAILED);

    assertThat(get("/prepared?owner=" + Owners.BROKEN).status()).isEqualTo(500);

    awaitCount(failed, 1);
    assertThat(agent.targets("route:GET /prepared").get(0).failures().toString())
        .contains("IllegalStateException");
  }
}
