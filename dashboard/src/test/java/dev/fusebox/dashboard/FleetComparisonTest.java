package dev.fusebox.dashboard;

import static dev.fusebox.dashboard.StubAgent.TARGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A fleet compares what each member has with what was asked for. */
@Timeout(120)
class FleetComparisonTest {
  private static final FaultSpec ERROR = FaultSpec.on(TARGET).naturalError().id("f1").build();
  private static final String FAULT = "fault f1 on " + TARGET;
  private static final String SETTING = "the setting timeout.value=1s on " + TARGET;

  private final Agent a = new Agent();
  private final Agent b = new Agent();

  @AutoClose
  private final Fleet fleet =
      Fleet.of(new TreeMap<>(Map.of("a", a.stub.instance(), "b", b.stub.instance()))).comparing();

  /** Keeps faults and one timeout, and writes the timeout's key in full as a real agent does. */
  private static final class Agent {
    final StubAgent stub = new StubAgent();
    final List<Fault> faults = new CopyOnWriteArrayList<>();
    final List<Setting> settings = new CopyOnWriteArrayList<>();
    private int starts = 1;

    Agent() {
      stub.answer("faults", faults).answer("liveSettings", settings);
      stub.answerWith("addFault", arguments -> add((FaultSpec) arguments[0]));
      stub.answerWith("removeFault", unused -> faults.removeIf(fault -> true));
      stub.answerWith("stopAll", unused -> faults.removeIf(fault -> true));
      stub.answerWith("unset", unused -> settings.removeIf(setting -> true));
      stub.answerWith("set", arguments -> set((SettingsChange) arguments[0]));
    }

    Fault add(FaultSpec spec) {
      faults.add(StubAgent.fault(spec, 0));
      return faults.get(0);
    }

    boolean set(SettingsChange change) {
      String value = change.values().values().iterator().next();
      settings.clear();
      return settings.add(
          new Setting(TARGET, "timeout.value", value, Setting.Source.LIVE, null, null));
    }

    void restart() {
      faults.clear();
      settings.clear();
      stub.answer("status", StubAgent.status(++starts, 0));
    }
  }

  private static SettingsChange timeout(String value) {
    return new SettingsChange("Orders#find", Map.of("Timeout", value), null, null);
  }

  private List<List<String>> differences() {
    return fleet.status().members().stream().map(member -> member.missed()).toList();
  }

  private void awaitB() {
    while (fleet.status().members().get(1).error() != null) {
      Thread.onSpinWait();
    }
  }

  private void assertOnlyBDiffers(String... phrases) {
    assertThat(differences()).containsExactly(List.of(), List.of(phrases));
  }

  @Test
  void aRestartedMemberLacksWhatWasAskedForUntilItIsBroughtInLine() {
    fleet.addFault(ERROR);
    fleet.set(timeout("1s"));
    assertOnlyBDiffers();
    b.restart();
    assertOnlyBDiffers("lacks " + FAULT, "lacks " + SETTING);

    fleet.only(List.of("b")).align();

    assertOnlyBDiffers();
    assertThat(b.settings).isEqualTo(a.settings);
    assertThat(b.faults.get(0).spec().lease()).isLessThanOrEqualTo(Duration.ofMinutes(1));
  }

  @Test
  void whatAllHaveLostByRestartingIsStillWanted() {
    fleet.set(timeout("1s"));
    a.restart();
    b.restart();

    assertThat(differences()).containsOnly(List.of("lacks " + SETTING));
  }

  @Test
  void aMemberThatTookAChangeWithoutSayingSoLacksNothing() {
    b.stub.answerWith(
        "set",
        arguments -> {
          b.set((SettingsChange) arguments[0]);
          throw new UnreachableException("the answer was lost");
        });

    assertThatThrownBy(() -> fleet.set(timeout("1s"))).isInstanceOf(PartialChangeException.class);
    awaitB();

    assertOnlyBDiffers();
  }

  @Test
  void aChangeThatOneRefusedIsNoLongerLackingOnceItIsUndoneOnTheRest() {
    b.stub.fail("addFault", new ForbiddenException("faults are off"));
    assertThatThrownBy(() -> fleet.addFault(ERROR)).isInstanceOf(PartialChangeException.class);
    assertOnlyBDiffers("lacks " + FAULT);

    fleet.liveChanges().get(0).undoOn(fleet.only(List.of("a")));

    assertOnlyBDiffers();
  }

  @Test
  void aSilentMemberKeepsWhatItLastHadAndStillHasWhatWasEndedMeanwhile() {
    fleet.addFault(ERROR);
    b.stub.fail("status", new UnreachableException("frozen"));
    assertThatThrownBy(fleet::stopAll).isInstanceOf(PartialChangeException.class);

    assertThat(fleet.liveChanges()).flatExtracting(LiveChange::instances).containsExactly("b");
    assertOnlyBDiffers("still has " + FAULT);

    b.stub.answer("status", StubAgent.status(1, 0));
    awaitB();
    fleet.align();
    assertThat(b.faults).isEmpty();
    assertOnlyBDiffers();
  }

  @Test
  void aChangeForChosenMembersIsNotAskedOfTheOthers() {
    fleet.only(List.of("a")).addFault(ERROR);
    fleet.set(timeout("1s"));
    fleet.only(List.of("b")).set(timeout("2s"));

    assertOnlyBDiffers();
  }

  @Test
  void aFaultThatSomebodyEndedOnTheAgentsIsNeverPutBack() {
    fleet.addFault(ERROR);
    b.restart();
    a.faults.clear();

    fleet.align();

    assertOnlyBDiffers();
    assertThat(fleet.liveChanges()).isEmpty();
  }

  @Test
  void aDashboardWithoutFaultsPutsNoneBack() {
    fleet.addFault(ERROR);
    b.restart();

    assertThatThrownBy(fleet.withoutFaults()::align).hasMessageContaining("faults are off");
    assertThat(b.faults).isEmpty();
  }

  @Test
  void aSettingThatWasUndoneIsNotLostInARestart() {
    fleet.set(timeout("1s"));
    fleet.unset(TARGET, List.of("timeout"));
    b.restart();

    assertOnlyBDiffers();
  }
}
