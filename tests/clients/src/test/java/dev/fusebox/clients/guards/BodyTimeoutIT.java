package dev.fusebox.clients.guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.TimedOutException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.WebServer;
import dev.fusebox.clients.guards.Sender.Body;
import dev.fusebox.control.FaultSpec;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** A dependency's timeout covers the body of its response, on every HTTP client. */
class BodyTimeoutIT {
  private static final String TIMEOUT = "timeout.value=250ms";

  @AutoClose final WebServer server = new WebServer(false, false);

  /** Each sender has one connection, so the last call shows that it was given back or replaced. */
  @TestFactory
  List<DynamicTest> itEndsABodyThatStallsOrDrips() {
    return Sender.all().stream()
        .map(
            sender -> {
              var run = FidelitySuite.THREADS.submit(() -> timesOut(sender));
              return DynamicTest.dynamicTest(sender.toString(), run::get);
            })
        .toList();
  }

  private static Void timesOut(Sender sender) throws Exception {
    try (WebServer own = new WebServer(sender.tls(), sender.tls());
        AutoCloseable unused = sender.resources()) {
      Callable<String> fine = () -> sender.call().send("GET", own.uri("/items"), Body.NONE);
      assertThat(fine.call()).isEqualTo("200 fine");
      try (var guard = Agent.guard(own.target(), TIMEOUT)) {
        assertTimesOut(sender, () -> sender.call().send("GET", own.uri("/drip"), Body.NONE));
        var drip = FaultSpec.on(own.target()).drip(Duration.ofHours(1));
        assertTimesOut(sender, () -> Agent.under(drip, fine));
      }
      try (var generous = Agent.guard(own.target(), "timeout.value=1m")) {
        assertThat(fine.call()).isEqualTo("200 fine");
      }
      assertThat(fine.call()).isEqualTo("200 fine");
      return null;
    }
  }

  private static void assertTimesOut(Sender sender, Callable<String> call) {
    Throwable thrown = catchThrowable(call::call);
    assertThat(Stream.iterate(thrown, each -> each != null, Throwable::getCause))
        .as("the causes of %s", thrown)
        .hasAtLeastOneElementOfType(sender.timeout())
        .hasAtLeastOneElementOfType(TimedOutException.class);
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void itEndsABodyThatTheJdksClientStreams() throws Exception {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    client.send(HttpRequest.newBuilder(server.uri("/")).build(), BodyHandlers.discarding());
    HttpRequest stalls = HttpRequest.newBuilder(server.uri("/drip")).build();
    try (var unused = Agent.guard(server.target(), TIMEOUT)) {
      assertThat(
              catchThrowable(
                  () -> client.send(stalls, BodyHandlers.ofInputStream()).body().readAllBytes()))
          .hasRootCauseInstanceOf(TimedOutException.class);
    }
  }

  @Test
  void aSlowReaderAndAStreamOfEventsOutlastIt() throws Exception {
    server.uri("/").toURL().openStream().close();
    try (var unused = Agent.guard(server.target(), "timeout.value=1s");
        InputStream events = open(server.uri("/events"));
        InputStream unread = open(server.uri("/items"))) {
      assertThat(events).hasContent("data: late");
      assertThat(unread).hasContent("fine");
    }
  }

  private static InputStream open(URI uri) throws Exception {
    return uri.toURL().openStream();
  }
}
