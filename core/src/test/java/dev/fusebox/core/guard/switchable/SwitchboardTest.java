package dev.fusebox.core.guard.switchable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FeatureChange;
import dev.fusebox.control.ShedChange;
import dev.fusebox.control.Switches;
import dev.fusebox.control.Switches.Level;
import dev.fusebox.core.metrics.EventLog;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Nothing here ticks the switchboard, so these hold even while upkeep is held up. */
class SwitchboardTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private long now;
  private final Switchboard board = new Switchboard(() -> now, new EventLog());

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

    board.change(new ShedChange(Level.LOW, 20, null, null, true));
    assertThat(board.view().shedding())
        .isEqualTo(new Switches.Shedding(Level.LOW, 20, null, "a sale"));
  }
}
