package dev.fusebox.dashboard;

import static dev.fusebox.dashboard.StubAgent.TARGET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.UnreachableException;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class StreamTest {
  private final StubAgent agent = new StubAgent().serving(TARGET, 3, 5);
  private Served server;

  @BeforeEach
  void start() throws IOException {
    server = new Served(agent.instance());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aReaderGetsEverythingOnceAndThenWhatChanged() throws Exception {
    try (Served.FrameReader frames = server.stream()) {
      JsonNode first = frames.next();
      assertThat(first.get("full").asBoolean()).isTrue();
      assertThat(first.at("/targets/0/calls").asLong()).isEqualTo(3);

      agent.serving(TARGET, 8, 5);
      JsonNode changed = afterChange(frames, "rows");
      assertThat(changed.get("targets")).isEmpty();
      assertThat(changed.at("/rows/0").toString())
          .startsWith("[\"" + TARGET + "\",8,0.8,[8,0,0,0,0,0,0,0,0,0],0,0,5.0");

      try (Served.FrameReader late = server.stream()) {
        assertThat(late.next().at("/targets/0/calls").asLong()).isEqualTo(8);
      }
      agent.answer("targets", List.of());
      assertThat(afterChange(frames, "removed").at("/removed/0").asText()).isEqualTo(TARGET);
    }
  }

  @Test
  void aFaultsTextCannotBecomeAShellCommand() throws Exception {
    agent.answer(
        "faults",
        List.of(
            StubAgent.fault(
                FaultSpec.on("http:h:1/*")
                    .naturalError()
                    .whenHeader("X=1")
                    .note("it's $(this)")
                    .build(),
                1)));
    try (Served.FrameReader frames = server.stream()) {
      assertThat(frames.next().at("/commands/f1").asText())
          .isEqualTo(
              "fusebox fault add 'http:h:1/*' --error --when-header X=1 --for 5m --note 'it'\\''s $(this)'");
    }
  }

  @Test
  void aFailedReadingIsReportedAndTheStreamGoesOn() throws Exception {
    agent.fail("status", new IllegalStateException("not now"));
    try (Served.FrameReader frames = server.stream()) {
      assertThat(frames.next().get("error").asText()).isEqualTo("not now");
      agent.answer("status", StubAgent.status(1, 0));
      assertThat(frames.until(frame -> !frame.has("error")).get("full").asBoolean()).isTrue();
    }
  }

  @Test
  void stalledReadersDelayNobodyAndGiveUpTheirPlaces() throws Exception {
    agent.answer(
        "targets",
        IntStream.range(0, 2_000)
            .mapToObj(i -> new SampleTarget(TARGET + i + "x".repeat(2_000)).build())
            .toList());
    List<Socket> stalled = new ArrayList<>();
    try (Served.FrameReader frames = server.stream()) {
      while (stalled.size() < LiveStream.MAX_SUBSCRIBERS - 1) {
        stalled.add(server.connect("GET /api/stream", "Authorization: Bearer " + Served.TOKEN));
      }
      for (Socket socket : stalled) {
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
            .isEqualTo("HTTP/1.1 200");
      }
      agent.answer("targets", List.of());
      frames.until(frame -> frame.get("full").asBoolean() && frame.get("targets").isEmpty());
      try (Served.FrameReader newcomer = server.stream()) {
        assertThat(newcomer.next().path("full").asBoolean())
            .as("in a stalled reader's place")
            .isTrue();
      }
    } finally {
      for (Socket socket : stalled) {
        socket.close();
      }
    }
  }

  @Test
  void oneReaderTooManyIsRefusedWhileTheOthersKeepUp() throws Exception {
    List<Socket> readers = new ArrayList<>();
    try {
      while (readers.size() < LiveStream.MAX_SUBSCRIBERS) {
        readers.add(server.connect("GET /api/stream", "Authorization: Bearer " + Served.TOKEN));
      }
      for (Socket reader : readers) {
        assertThat(reader.getInputStream().read()).isPositive();
      }
      assertThat(server.get("/api/stream").statusCode()).isEqualTo(503);
    } finally {
      for (Socket reader : readers) {
        reader.close();
      }
    }
  }

  @Test
  void itsThreadsAreNamedDaemonsThatEndWithIt() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Served second = new Served(agent.instance());
    try (Socket page = second.connect("GET /api/stream", "Authorization: Bearer " + Served.TOKEN)) {
      assertThat(page.getInputStream().read()).isPositive();
      Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
      started.removeAll(before);
      assertThat(started)
          .isNotEmpty()
          .allMatch(thread -> thread.isDaemon() && thread.getName().startsWith("fusebox-"));
      second.close();
      for (Thread thread : started) {
        thread.join();
      }
    }
    assertThatThrownBy(() -> second.remote().status()).isInstanceOf(UnreachableException.class);
  }

  @Test
  void framesComeLessOftenOnlyIfEachOfTheLastFewWasCostly() {
    FrameInterval pace = new FrameInterval();
    pace.record(900_000_000, 1_000);
    assertThat(pace.intervalMillis()).isEqualTo(1_000);
    pace.record(30_000_000, 1_000);
    pace.record(40_000_000, 1_000);
    assertThat(pace.intervalMillis()).isEqualTo(3_600);
  }

  /** Any change through the API brings the next frame forward. */
  private JsonNode afterChange(Served.FrameReader frames, String field) throws IOException {
    server.remote().resetGuards();
    return frames.until(frame -> !frame.get(field).isEmpty());
  }
}
