package dev.fusebox.integrations.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GateTest {
  private final List<String> events = new ArrayList<>();
  private final DelayedEvents gate = new DelayedEvents(failure -> events.add(failure.getMessage()));

  @Test
  void eventsWaitForTheOpeningAndKeepTheirOrder() {
    gate.pass(() -> events.add("early"));
    assertThat(events).isEmpty();

    gate.open(
        () -> {
          gate.pass(() -> events.add("caused"));
          events.add("head");
        });
    gate.pass(() -> events.add("late"));

    assertThat(events).containsExactly("head", "early", "caused", "late");
  }

  @Test
  void aShutGateNeverOpens() {
    gate.pass(() -> events.add("early"));

    assertThat(gate.shut()).isTrue();
    gate.open(() -> events.add("head"));

    assertThat(events).isEmpty();
    assertThat(gate.shut()).isFalse();
  }

  @Test
  void anEventThatThrowsIsReportedAndDoesNotJamTheGate() {
    gate.open(
        () -> {
          throw new IllegalStateException("broken");
        });
    gate.pass(() -> events.add("next"));
    assertThat(events).containsExactly("broken", "next");
  }
}
