package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fusebox.control.Outcome;
import dev.fusebox.edge.Web.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/**
 * What a server passes that has a catch-all, a handler of {@link Work#NAMED}, and async replies.
 */
abstract class HandlerSuite extends EdgeSuite {

  @Test
  void aHandlerThatNamesTheExceptionAnswers() throws Exception {
    Reply reply = get("/named");

    assertThat(reply.body()).isEqualTo(Work.OWN_PAGE);
    assertThat(reply.status()).isEqualTo(418);
  }

  @Test
  void aRefusalThatTheApplicationTurnedIntoItsOwnErrorIsLeftAlone() throws Exception {
    assertThat(get("/translated")).isEqualTo(new Reply(500, "", "", Work.CATCH_ALL));
  }

  @Test
  void aFallbackOnAnotherThreadMarksAnAsynchronousResponse() throws Exception {
    assertThat(get("/later")).isEqualTo(new Reply(200, "degraded", "", "spare"));
  }

  @Test
  void anAsynchronousRequestIsOneCallThatLastsUntilItsAnswer() throws Exception {
    LongSupplier ok = rise("route:GET /later", Outcome.OK);

    assertThat(get("/later").status()).isEqualTo(200);

    awaitCount(ok, 1);
    assertThat(agent.targets("route:GET /later").get(0).latency().p50()).isGreaterThan(90);
  }

  boolean answersWhileTheHandlerWorks() {
    return true;
  }

  @Test
  void aTimeoutAnswersAnAsynchronousRequestAndItsLateAnswerGoesNowhere() throws Exception {
    assumeTrue(answersWhileTheHandlerWorks());
    String route = "route:GET /never";
    LongSupplier ok = rise(route, Outcome.OK);
    CompletableFuture<Reply> inTime = Web.sendLater("GET", server.port(), "/never");
    Work.UNANSWERED.take().complete("in time");
    assertThat(inTime.get().body()).isEqualTo("in time");
    awaitCount(ok, 1);
    LongSupplier timedOut = rise(route, Outcome.TIMED_OUT);
    set(route, "timeout.value=200ms", "bulkhead.value=1");

    assertRefused(get("/never"), 504, "timedOut", "");

    assertThat(get("/plain").body()).isEqualTo("fine false");
    Work.UNANSWERED.take().complete("late");
    assertThat(get("/plain").body()).isEqualTo("fine false");
    awaitCount(() -> agent.targets(route).get(0).bulkhead().inUse(), 0);
    awaitCount(timedOut, 1);
    assertThat(ok.getAsLong()).isEqualTo(1);
    assertThat(Logs.WARNINGS.take()).isEmpty();
  }
}
