package dev.fusebox.clients.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.Scenario;
import dev.fusebox.clients.WebServer;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every HTTP client passes, beside the comparisons that all clients do. */
public interface HttpSuite extends FidelitySuite {
  @Override
  HttpSubject open(boolean tls, Duration timeout) throws Exception;

  @Override
  default List<Scenario> scenarios() {
    return Stream.concat(Scenario.all().stream(), Scenario.ofBodies().stream()).toList();
  }

  @Test
  default void aLargeBodyDripsIntactAndACutOneLeavesNothingForTheNextRequest() throws Exception {
    try (HttpSubject subject = open(false, PATIENT)) {
      for (String path : List.of("/large", "/large/chunked")) {
        var drip = FaultSpec.on(subject.target()).drip(Duration.ofMillis(50));
        assertThat(Agent.under(drip, () -> subject.get(path)).equals("200 " + WebServer.LARGE))
            .as("%s is intact", path)
            .isTrue();
        try (Agent.Lease unused = Agent.inject(FaultSpec.on(subject.target()).truncate(true))) {
          // Some JDKs' HttpURLConnection takes a short body for a whole one.
          assertThat(subject.get(path).length()).isEqualTo(4 + WebServer.LARGE.length() / 2);
        } catch (IOException | UncheckedIOException noticed) {
          // The comparisons check its type.
        }
        assertThat(subject.call()).isEqualTo("200 fine");
      }
    }
  }

  @Test
  default void aDripEndsAtADeadlineOrWithItsFault() throws Exception {
    try (HttpSubject subject = open(false, PATIENT)) {
      subject.call();
      Future<String> dripping =
          Agent.under(
              FaultSpec.on(subject.target()).drip(Duration.ofHours(1)),
              () -> {
                Future<String> beside = THREADS.submit(subject::call);
                assertThatThrownBy(() -> withinDeadline(subject::call))
                    .isInstanceOf(TimedOutException.class);
                Agent.eventually(() -> assertThat(subject.received()).isGreaterThan(1));
                assertThat(beside).isNotDone();
                return beside;
              });
      assertThat(dripping.get()).isEqualTo("200 fine");
      assertThat(subject.call()).isEqualTo("200 fine");
    }
  }

  @Timeout("150ms")
  private static String withinDeadline(Callable<String> call) throws Exception {
    return call.call();
  }

  @Test
  default void aRequestIsOneTargetWithNoIdOrQueryInItsName() throws Exception {
    try (HttpSubject subject = open(false, PATIENT)) {
      subject.call();

      String address = "127.0.0.1:" + subject.server.port();
      assertThat(Agent.targets("http:" + address + "/*"))
          .extracting(TargetStats::name)
          .containsExactly("http:" + address + "/points/*");
      assertThat(Agent.targets("tcp:" + address)).isEmpty();
    }
  }

  @Test
  default void aFaultCanBeHeldToAMethodAndAPath() throws Exception {
    try (HttpSubject subject = open(false, PATIENT)) {
      var fault = FaultSpec.on(subject.target()).status(404).body("{}").path("/points/7");

      assertThat(Agent.under(fault.method("get"), () -> subject.get("/points/7?a=b")))
          .isEqualTo("404 {}");
      assertThat(Agent.under(fault, () -> subject.get("/points/8"))).isEqualTo("200 fine");
      assertThat(Agent.under(fault.method("POST"), () -> subject.get("/points/7")))
          .isEqualTo("200 fine");
    }
  }
}
