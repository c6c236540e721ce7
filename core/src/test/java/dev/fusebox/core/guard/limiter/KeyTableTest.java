package dev.fusebox.core.guard.limiter;

import static dev.fusebox.RateLimited.Algorithm.TOKEN_BUCKET;
import static dev.fusebox.core.guard.limiter.Limits.MILLI;
import static dev.fusebox.core.guard.limiter.Limits.SECOND;
import static dev.fusebox.core.guard.limiter.Limits.passes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.core.guard.limiter.LimiterTest.WithBursts;
import java.lang.ref.WeakReference;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyTableTest {
  @WithBursts
  void aFloodOfKeysNeverOutgrowsTheTableAndIsForgottenOnceRefilled(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.keyed("10/s", algorithm, 100_000), 0);
    int refused = 0;
    for (long key = 0; key < 300_000; key++) {
      refused += limiter.acquire(key, 1, 0, key) < 0 ? 1 : 0;
    }

    assertThat(refused).isZero();
    assertThat(limiter.keys()).isBetween(99_990, 100_000);
    assertThat(limiter.overflowed()).isZero();

    limiter.sweep(60 * SECOND);
    assertThat(passes(limiter, "one more", 1, 60 * SECOND)).isOne();
    assertThat(limiter.keys()).isOne();
  }

  @WithBursts
  void aFloodDoesNotGiveAnExhaustedKeyItsPermitsBack(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.keyed("2/h", algorithm, 10), 0);
    assertThat(passes(limiter, "greedy", 3, 0)).isEqualTo(2);
    for (int key = 0; key < 10_000; key++) {
      limiter.acquire(key, 1, 0, key * MILLI);
      if (key % 1000 == 0) {
        limiter.sweep(key * MILLI);
      }
    }
    assertThat(passes(limiter, "greedy", 1, 10 * SECOND)).isZero();
  }

  @WithBursts
  void newcomersToAFullTableAreLimitedEvenIfAllOthersHaveSpentMore(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.keyed("5/h", algorithm, 1000), 0);
    for (int key = 0; key < 1000; key++) {
      passes(limiter, key, 3, key);
    }

    long passed = 0;
    for (int call = 0; call < 100; call++) {
      passed += passes(limiter, "newcomer " + call % 10, 1, MILLI + call);
    }

    assertThat(passed).isEqualTo(10 * 5);
    assertThat(limiter.overflowed()).isZero();
  }

  @WithBursts
  void aFloodDropsTheKeysThatHaveSpentLeast(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.keyed("5/h", algorithm, 1000), 0);
    passes(limiter, "heavy", 4, 0);

    for (int key = 0; key < 20_000; key++) {
      passes(limiter, key, 1, key);
    }

    assertThat(passes(limiter, "heavy", 5, MILLI)).isOne();
  }

  @WithBursts
  void newKeysShareBucketsOnlyWhenNoKeyCouldPayForAnotherCall(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.keyed("5/h", algorithm, 10), 0);
    for (int key = 0; key < 15; key++) {
      assertThat(limiter.acquire(key, 3, 0, key)).isZero();
    }

    assertThat(limiter.overflowed()).isEqualTo(5);
    for (int key = 0; key < 15; key++) {
      assertThat(limiter.acquire(key, 3, 0, MILLI)).isNegative();
    }
  }

  private record Tenant(String name) {}

  @Test
  void anExhaustedKeyThatOnlyTheTableKnowsSurvivesACollection() {
    Limiter limiter = Limiter.of(Limits.keyed("2/h", Algorithm.TOKEN_BUCKET, 10), 0);
    assertThat(passes(limiter, new Tenant("greedy"), 3, 0)).isEqualTo(2);

    System.gc();

    assertThat(passes(limiter, new Tenant("greedy"), 1, SECOND)).isZero();
    limiter.sweep(7_200 * SECOND);
    assertThat(limiter.keys()).isZero();
  }

  @Test
  void aKeyThatMovesFromASharedBucketToItsOwnKeepsWhatItSpent() {
    Limiter limiter = Limiter.of(Limits.keyed("10/10s", TOKEN_BUCKET, 1), 0);
    passes(limiter, "first", 1, 0);
    assertThat(passes(limiter, "second", 20, 0)).isEqualTo(10);
    limiter.sweep(SECOND);
    assertThat(limiter.keys()).isZero();
    assertThat(passes(limiter, "second", 20, SECOND)).isOne();
    assertThat(limiter.keys()).isOne();
  }

  @Test
  void aForgottenKeyCanBeCollected() throws InterruptedException {
    Limiter limiter = Limiter.of(Limits.keyed("10/s", TOKEN_BUCKET, 100), 0);
    WeakReference<Object> reference = usedOnce(limiter);
    limiter.sweep(60 * SECOND);
    for (int i = 0; i < 100 && reference.get() != null; i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(reference.get()).isNull();
    assertThat(limiter.keys()).isZero();
  }

  private static WeakReference<Object> usedOnce(Limiter limiter) {
    Object key = new Object();
    passes(limiter, key, 1, 0);
    return new WeakReference<>(key);
  }

  @Test
  void aKeyThatIsChangedAfterTheCallIsStillForgotten() {
    Limiter limiter = Limiter.of(Limits.keyed("10/s", TOKEN_BUCKET, 100), 0);
    List<String> key = new ArrayList<>();
    passes(limiter, key, 1, 0);
    key.add("changed");
    limiter.sweep(60 * SECOND);
    assertThat(limiter.keys()).isZero();
  }

  @Test
  void keysAreComparedByContent() {
    Limiter limiter = Limiter.of(Limits.keyed("1/h", TOKEN_BUCKET, 100), 0);
    String longText = "x".repeat(10_000);
    Object[][] equalPairs = {
      {null, null},
      {"null", CharBuffer.wrap("null")},
      {new byte[] {1}, new byte[] {1}},
      {new byte[] {2}, new byte[] {2}},
      {longText + "a", longText + "a"},
      {longText + "b", longText + "b"},
      {List.of(1), new ArrayList<>(List.of(1))}
    };
    for (Object[] pair : equalPairs) {
      assertThat(passes(limiter, pair[0], 1, 0)).isOne();
      assertThat(passes(limiter, pair[1], 1, 0)).isZero();
    }
  }

  @WithBursts
  void aChangeOfSettingsReachesEveryKeyAndRefillsNone(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.keyed("10/m", algorithm, 100), 0);
    passes(limiter, "drained", 10, 0);
    passes(limiter, "modest", 1, 0);
    limiter.update(Limits.keyed("5/m", algorithm, 100), MILLI);
    assertThat(passes(limiter, "drained", 10, MILLI)).isZero();
    assertThat(passes(limiter, "modest", 10, MILLI)).isBetween(4, 5);
    assertThat(passes(limiter, "new", 10, MILLI)).isEqualTo(5);
  }

  @WithBursts
  void aPermitGoesBackToItsOwnKey(Algorithm algorithm) {
    Limiter limiter = Limiter.of(Limits.keyed("1/m", algorithm, 100), 0);
    passes(limiter, "a", 1, 0);
    passes(limiter, "b", 1, 0);
    limiter.release("a", 1, 0, 0);
    assertThat(passes(limiter, "b", 2, 0)).isZero();
    assertThat(passes(limiter, "a", 2, 0)).isOne();
  }
}
