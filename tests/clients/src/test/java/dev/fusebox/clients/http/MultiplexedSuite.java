package dev.fusebox.clients.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.TimedOutException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.control.FaultSpec;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What a blocking client of HTTP/2 passes: trouble for one stream leaves the others alone. */
interface MultiplexedSuite extends HttpSuite, DeadlineSuite {
  @Test
  default void aTimeoutDoesNotHarmAnotherRequestOnTheConnection() throws Exception {
    try (HttpSubject subject = open(true, PATIENT)) {
      subject.call();
      Future<String> other =
          Agent.under(
              FaultSpec.on(subject.target()).path("/other").hang(true),
              () -> {
                Future<String> held = THREADS.submit(() -> subject.get("/other"));
                Agent.eventually(() -> assertThat(subject.received()).isEqualTo(2));
                assertThatThrownBy(() -> Guarded.call(() -> subject.get("/slow")))
                    .isInstanceOf(TimedOutException.class);
                assertThat(subject.call()).as("beside a stream that hangs").isEqualTo("200 fine");
                return held;
              });

      assertThat(other.get()).isEqualTo("200 fine");
      assertThat(subject.received()).isEqualTo(4);
      assertThat(subject.server.accepted()).isEqualTo(1);
    }
  }
}
