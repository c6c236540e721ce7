package dev.fusebox.dashboard.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.junit.jupiter.api.Test;

class SpoolTest {
  @Test
  void whatIsBeyondTheLimitLeavesTheHeapAndComesBackInAnyOrder() throws IOException {
    Spool.Piece small;
    Spool.Piece large;
    try (Spool spool = new Spool(3)) {
      small = spool.add(new byte[] {1, 2});
      large = spool.add(new byte[] {3, 4, 5});
      Spool.Piece last = spool.add(new byte[] {6, 7});

      assertThat(last.read()).containsExactly(6, 7);
      assertThat(large.read()).containsExactly(3, 4, 5);
    }
    assertThat(small.read()).containsExactly(1, 2);
    assertThatThrownBy(large::read).isInstanceOf(ClosedChannelException.class);
  }
}
