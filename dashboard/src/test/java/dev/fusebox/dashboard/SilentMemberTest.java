package dev.fusebox.dashboard;

import static dev.fusebox.dashboard.StubAgent.TARGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.control.Delivery;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.remote.Ping;
import dev.fusebox.control.remote.RemoteInstance;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A port that listens with no server behind it is, to a client, the port of a frozen JVM. */
@Timeout(120)
class SilentMemberTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final StubAgent late = new StubAgent().serving(TARGET, 20, 1_000);
  private Served healthy;
  private ServerSocketChannel port;
  private RemoteInstance silent;

  @BeforeEach
  void start() throws IOException {
    healthy = new Served(new StubAgent().serving(TARGET, 990, 10).instance());
    healthy.remote().status();
    healthy.remote().ping(LONG);
    port =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    silent = new RemoteInstance("127.0.0.1:" + port.socket().getLocalPort(), Served.TOKEN);
  }

  @AfterEach
  void stop() throws IOException {
    healthy.close();
    port.close();
  }

  @Test
  void aCommandGoesOnWithoutAFrozenMemberAndNamesIt() {
    try (Fleet fleet = Fleet.of(List.of(healthy.remote(), silent))) {
      assertThatThrownBy(fleet::stopAll)
          .isInstanceOfSatisfying(
              PartialChangeException.class,
              e ->
                  assertThat(e.deliveries())
                      .extracting(Delivery::taken)
                      .containsExactly(true, false));
    }
  }

  @Test
  void aPageGoesOnWithoutAFrozenMemberWhichTakesItsChangesInOrderOnceThawed() throws Exception {
    ShedChange first = new ShedChange(Switches.Level.LOW, 10, null, null);
    ShedChange second = new ShedChange(Switches.Level.LOW, 20, null, null);
    try (Fleet watched = Fleet.watching(() -> List.of(healthy.remote(), silent))) {
      assertThat(watched.status().members().get(1).error()).isEqualTo("did not answer in time");
      assertThat(watched.targets().get(0).calls()).isEqualTo(990);
      for (Runnable change :
          List.<Runnable>of(
              () -> watched.addFault(FaultSpec.on(TARGET).naturalError().build()),
              () -> watched.shed(first),
              watched::stopAll,
              () -> watched.shed(second))) {
        assertThatThrownBy(change::run).isInstanceOf(PartialChangeException.class);
      }

      try (Served unused = new Served(late.instance(), port)) {
        while (!late.calls.contains(List.of("shed", second))
            || watched.targets().get(0).calls() != 1_010) {
          Thread.sleep(20);
        }
      }
      assertThat(late.calls)
          .as("never a fault that was stopped meanwhile")
          .filteredOn(call -> List.of("addFault", "shed", "stopAll").contains(call.get(0)))
          .containsExactly(List.of("shed", first), List.of("stopAll"), List.of("shed", second));
    }
  }

  @Test
  void aPageWaitsForAMemberThatIsOnlySlow() throws IOException {
    late.answerWith(
        "status",
        arguments ->
            new CompletableFuture<Status>()
                .completeOnTimeout(StubAgent.status(1, 0), 1_200, TimeUnit.MILLISECONDS)
                .join());
    try (Served slow = new Served(late.instance(), port);
        Fleet watched = Fleet.watching(() -> List.of(healthy.remote(), slow.remote()))) {
      assertThat(watched.status().members()).extracting(Status.Member::error).containsOnlyNulls();
    }
  }

  @Test
  void aServerThatIsLoadingSaysSoToAPing() {
    EarlyConnections early = EarlyConnections.accept(port);
    try {
      assertThat(silent.ping(LONG)).isEqualTo(Ping.STARTING);
    } finally {
      early.abandon();
    }
    assertThat(silent.ping(Duration.ofMillis(50))).isEqualTo(Ping.SILENT);
    assertThat(healthy.remote().ping(LONG)).isEqualTo(Ping.ANSWERED);
  }
}
