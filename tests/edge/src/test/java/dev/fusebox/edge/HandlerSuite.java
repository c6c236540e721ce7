package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.edge.Web.Reply;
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
}
