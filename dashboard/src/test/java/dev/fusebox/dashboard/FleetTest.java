package dev.fusebox.dashboard;

import static dev.fusebox.dashboard.StubAgent.TARGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.fusebox.control.BreakerState;
import dev.fusebox.control.Delivery;
import dev.fusebox.control.Event;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.History;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.Status;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.remote.RemoteInstance;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class FleetTest {
  private static final FaultSpec ERROR = FaultSpec.on(TARGET).naturalError().build();

  private final StubAgent a = new StubAgent().serving(TARGET, 990, 10);
  private final StubAgent b = new StubAgent().serving(TARGET, 20, 1_000);
  private final Fleet fleet = Fleet.of(new TreeMap<>(Map.of("a", a.instance(), "b", b.instance())));

  @AfterEach
  void close() {
    fleet.close();
  }

  @Test
  void percentilesComeFromMergedHistograms() {
    TargetStats merged = fleet.targets().get(0);
    assertThat(merged.calls()).isEqualTo(1_010);
    assertThat(merged.latency().p50()).isCloseTo(10, within(0.1));
    assertThat(merged.latency().p99()).isCloseTo(1_000, within(10.0));
    assertThat(merged.recent().latency()).isEqualTo(merged.latency());
  }

  @Test
  void anOpenBreakerOnOneMemberShows() {
    a.answer(
        "targets", List.of(new SampleTarget(TARGET).breaker(BreakerState.CLOSED, 100, 0).build()));
    b.answer(
        "targets", List.of(new SampleTarget(TARGET).breaker(BreakerState.OPEN, 10, 100).build()));
    assertThat(fleet.targets().get(0).breaker().state()).isEqualTo(BreakerState.OPEN);
  }

  @Test
  void stepsThatBeganInOneSecondAreAddedAndUnfinishedOnesHeldBack() {
    a.answer(
        "history",
        new History(
            List.of(), List.of(step(5_100, 10), step(System.currentTimeMillis() + 60_000, 10))));
    b.answer("history", new History(List.of(), List.of(step(5_900, 500))));
    assertThat(fleet.history(TARGET, 0).seconds())
        .singleElement()
        .satisfies(
            step -> {
              assertThat(step.time()).isEqualTo(5_000);
              assertThat(step.sent()).isEqualTo(2);
              assertThat(step.latency().decode().recordedValues()).hasSize(2);
            });
    assertThat(fleet.history(TARGET, 5_000).seconds()).isEmpty();
  }

  @Test
  void eventsAreTakenOnceAndAgainFromTheStartAfterARestart() {
    a.answer("events", List.of(event(1, 20, "second")));
    b.answer("events", List.of(event(1, 10, "first")));
    assertThat(fleet.events(0))
        .extracting(event -> event.instance() + " " + event.message())
        .containsExactly("b first", "a second");
    assertThat(fleet.events(2)).isEmpty();
    b.answer("status", StubAgent.status(2, 0)).answer("events", List.of(event(1, 30, "third")));
    assertThat(fleet.events(2))
        .extracting(Event::type)
        .containsExactly(Event.Type.INSTANCE, Event.Type.SETTING);
  }

  @Test
  void aFaultHasOneIdOnAllMembersOrTheChosenOnes() {
    assertThat(fleet.only(List.of("b")).addFault(ERROR).instances()).containsExactly("b");
    assertThat(a.wasAsked("addFault")).isFalse();
    assertThat(fleet.addFault(ERROR).instances()).containsExactly("a", "b");
    assertThatThrownBy(() -> fleet.only(List.of("c"))).isInstanceOf(NotFoundException.class);
  }

  @Test
  void aMemberThatMissedAChangeIsNamedOverHttpToo() throws IOException {
    b.fail("addFault", new ForbiddenException("faults are off"));
    try (Served server = new Served(fleet)) {
      assertThatThrownBy(() -> server.remote().addFault(ERROR))
          .isInstanceOfSatisfying(
              PartialChangeException.class,
              e ->
                  assertThat(e.deliveries())
                      .containsExactly(
                          new Delivery("a", null), new Delivery("b", "faults are off")));
    }
  }

  @Test
  void aRequestThatAllRefuseIsSimplyWrong() {
    a.fail("removeFault", new NotFoundException("no such fault"));
    fleet.removeFault("f1");
    b.fail("removeFault", new NotFoundException("no such fault"));
    assertThatThrownBy(() -> fleet.removeFault("f1")).isInstanceOf(NotFoundException.class);
  }

  @Test
  void aMemberWhoseFiguresCannotBeReadIsShownAsDownUntilTheyCan() {
    b.fail("histograms", new UnreachableException("another version"));
    assertThat(fleet.targets().get(0).calls()).isEqualTo(990);
    while (b.calls.stream().filter(call -> call.get(0).equals("histograms")).count() < 4) {
      assertThat(fleet.status().members().get(1).error()).isEqualTo("another version");
    }

    b.serving(TARGET, 20, 1_000);
    while (fleet.status().members().get(1).error() != null) {
      Thread.onSpinWait();
    }
    assertThat(fleet.targets().get(0).calls()).isEqualTo(1_010);
  }

  @Test
  void aFaultThatOnlyASilentMemberMayHoldIsNotCalledGone() {
    a.fail("removeFault", new NotFoundException("no such fault"))
        .fail("renewFault", new NotFoundException("no such fault"));
    b.fail("status", new UnreachableException("frozen"));

    assertThatThrownBy(() -> fleet.removeFault("f1"))
        .isInstanceOf(PartialChangeException.class)
        .hasMessageContaining("b (frozen)");
    assertThatThrownBy(() -> fleet.renewFault("f1", null))
        .isInstanceOf(PartialChangeException.class);
  }

  @Test
  void oneMemberIsReachedThroughTheDashboardAsIfDirectly() throws IOException {
    try (Served server = new Served(fleet)) {
      RemoteInstance only = server.remote().only("b");

      assertThat(only.id()).isEqualTo("b");
      assertThat(only.status()).isEqualTo(b.instance().status());
      assertThat(only.targets(TARGET).get(0).calls()).isEqualTo(20);
      only.stopAll();
      assertThat(List.of(a.wasAsked("stopAll"), b.wasAsked("stopAll")))
          .containsExactly(false, true);

      b.fail("status", new UnreachableException("frozen"));
      assertThatThrownBy(only::status)
          .isInstanceOf(UnreachableException.class)
          .hasMessage("frozen");
      assertThatThrownBy(only::stopAll).isInstanceOf(UnreachableException.class);
    }
  }

  @Test
  void aRestartIsCountedAndKeepsTheCountOfStopAlls() {
    b.answer("status", StubAgent.status(1, 3));
    assertThat(fleet.status().stopAlls()).isEqualTo(3);
    b.answer("status", StubAgent.status(2, 0));
    Status status = fleet.status();
    assertThat(status.stopAlls()).isEqualTo(3);
    assertThat(status.members().get(1).restarts()).isEqualTo(1);
  }

  @Test
  void membersThatDifferOnlyInWhatIsLeftOutExportOneFile() {
    b.answer("exportSettings", "# Left out: a fault\ntargets: {}\n");
    assertThat(fleet.exportSettings()).isEqualTo("# Left out: a fault\ntargets: {}\n");
  }

  @Test
  void aViewWithoutFaultsRefusesThemOnAnyMember() {
    assertThatThrownBy(() -> fleet.withoutFaults().only(List.of("a")).addFault(ERROR))
        .isInstanceOf(ForbiddenException.class);
    assertThat(fleet.withoutFaults().status().faultsAllowed()).isFalse();
  }

  @Test
  void theStreamOfAFleetWithNobodyUpSaysWhy() throws Exception {
    Served gone = new Served(a.instance());
    gone.close();
    try (Fleet watched = Fleet.watching(() -> List.of(gone.remote()));
        Served server = new Served(watched);
        Served.FrameReader frames = server.stream()) {
      assertThat(frames.next().at("/status/members/0/error").asText()).isNotEmpty();
      assertThat(server.get("/metrics").body())
          .contains("fusebox_member_up{member=\"" + gone.remote().id() + "\"} 0.0");
    }
  }

  @Test
  void aLargeFleetsMetricsHaveEachFamilyOnceWithAllItsMembersTogether() throws Exception {
    Map<String, Instance> members = new TreeMap<>();
    for (int i = 0; i < 20; i++) {
      members.put("m" + i, new StubAgent().serving(TARGET, i + 1, 10).instance());
    }
    try (Fleet large = Fleet.of(members);
        Served server = new Served(large)) {
      List<String> lines = server.get("/metrics").body().lines().toList();

      assertThat(lines).doesNotHaveDuplicates();
      int type = lines.indexOf("# TYPE fusebox_member_up gauge");
      assertThat(lines.subList(type + 1, type + 21))
          .allMatch(line -> line.matches("fusebox_member_up\\{.*} 1.0"));
      assertThat(lines)
          .filteredOn(line -> line.startsWith("fusebox_calls_total") && line.contains("\"ok\""))
          .hasSize(20);
    }
  }

  private static History.Step step(long time, long millis) {
    return new History.Step(
        time, Outcomes.NONE, 0, 0, 0, 1, 1, null, SampleTarget.histogram(millis * 1_000_000, 1));
  }

  private static Event event(long seq, long time, String message) {
    return new Event(seq, time, TARGET, Event.Type.SETTING, message, null);
  }
}
