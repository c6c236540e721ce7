package dev.fusebox.core.guard.switchable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.Priority;
import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.Switches.Level;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.tester.Testers;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Nothing here ticks the switchboard, so these hold even while upkeep is held up. */
class SwitchboardTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private long now;
  private final Testers testers = new Testers(() -> now);
  private final Switchboard board = new Switchboard(() -> now, new EventLog(), testers);

  @Test
  void anExpiredLeaseIsOverForCallsAndReaders() {
    board.expect("tips", "a.B#c");
    board.change(new FeatureChange("tips", false, MINUTE, null));
    board.change(new ShedChange(Level.LOW, 10, null, null));
    board.change(new ShedChange(Level.LOW, 90, MINUTE, null));
    assertThat(board.feature("tips").isOn()).isFalse();

    now += MINUTE.toNanos();

    assertThat(board.feature("tips").isOn()).isTrue();
    assertThat(board.view().shedding()).isEqualTo(new Switches.Shedding(Level.LOW, 10, null, null));
  }

  @Test
  void aNewPerCentKeepsTheEndAndTheNoteUnlessItIsToLast() {
    board.change(new ShedChange(Level.LOW, 50, MINUTE, "a sale"));
    now += Duration.ofSeconds(20).toNanos();

    board.change(new ShedChange(Level.LOW, 20, null, null));
    assertThat(board.view().shedding())
        .isEqualTo(new Switches.Shedding(Level.LOW, 20, 40_000L, "a sale"));

    board.change(new ShedChange(Level.LOW, 20, null, null, true, null));
    assertThat(board.view().shedding())
        .isEqualTo(new Switches.Shedding(Level.LOW, 20, null, "a sale"));
  }

  @Test
  void aHeldSwitchHitsOnlyItsTesterWhoIsKeptUntilItEnds() {
    TesterHeader ann = TesterHeader.parse("X-Tester=ann");
    board.expect("tips", "a.B#c");
    board.change(new FeatureChange("tips", false, MINUTE, null, ann));
    board.change(new ShedChange(Level.LOW, 100, MINUTE, null, null, ann));
    board.change(
        new ShedChange(Level.LOW, 100, null, null, null, TesterHeader.parse("X-Tester=bob")));

    assertThat(List.of("ann", "bob", "cy"))
        .extracting(this::refusalsOf)
        .containsExactly("off shed", "shed", "");

    now += MINUTE.toNanos();
    assertThat(refusalsOf("ann")).isEmpty();
    board.tick(now);
    testers.sweep(now);
    assertThat(testers.all()).extracting(tester -> tester.header().value()).containsExactly("bob");
  }

  @Test
  void aHeaderIsNoWayRoundWhatIsSwitchedForEverybody() {
    TesterHeader ann = TesterHeader.parse("X-Tester=ann");
    board.expect("tips", "a.B#c");
    board.change(new FeatureChange("tips", false, null, null));
    board.change(new ShedChange(Level.LOW, 100, null, null));
    board.change(new FeatureChange("tips", true, null, null, ann));
    board.change(new ShedChange(Level.LOW, 1, null, null, null, ann));

    assertThat(refusalsOf("ann")).isEqualTo("off shed");
  }

  @AfterEach
  void forgetTesters() {
    testers.close();
  }

  private String refusalsOf(String tester) {
    try (Scope unused = new InboundRequest(name -> tester).context().enter()) {
      return ((board.feature("tips").isOn() ? "" : "off")
              + (board.sheds(Priority.Level.LOW) ? " shed" : ""))
          .strip();
    }
  }
}
