package dev.fusebox.core.time;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PausesTest {
  private final Pauses pauses = new Pauses(0);

  private void beatAt(long... millis) {
    for (long time : millis) {
      pauses.beat(MILLISECONDS.toNanos(time));
    }
  }

  private boolean pausedAt(long millis, long nowMillis) {
    return pauses.cover(MILLISECONDS.toNanos(millis), MILLISECONDS.toNanos(nowMillis));
  }

  @Test
  void aLongGapBetweenBeatsIsAPauseAndALateBeatIsNot() {
    beatAt(100, 400, 20_000, 20_100, 20_200, 20_300);

    assertThat(pausedAt(300, 20_300)).isFalse();
    assertThat(pausedAt(2_000, 20_300)).isTrue();
    assertThat(pausedAt(20_250, 20_300)).isFalse();
  }

  @Test
  void aThreadThatWakesBeforeTheNextBeatSeesThePauseToo() {
    beatAt(100);

    assertThat(pausedAt(2_000, 20_000)).isTrue();
    assertThat(pausedAt(50, 20_000)).isFalse();
  }
}
