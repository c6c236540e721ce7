package dev.fusebox.control;

import static dev.fusebox.control.Wire.Source.REQUEST;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WireTest {
  @Test
  void aFleetsMeanIncludesTheRequestsOfAnInstanceThatLacksTheWire() {
    List<Wire> one = List.of(new Wire("db", REQUEST, 120, 10), new Wire("cache", REQUEST, 10, 10));
    List<Wire> other = List.of(new Wire("db", REQUEST, 30, 30));

    assertThat(Wire.sum(List.of(one, other)))
        .containsExactly(new Wire("db", REQUEST, 150, 40), new Wire("cache", REQUEST, 10, 40));
  }
}
