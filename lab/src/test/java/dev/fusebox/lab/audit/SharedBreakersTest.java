package dev.fusebox.lab.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Json;
import dev.fusebox.control.Setting;
import dev.fusebox.control.TargetStats;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A breaker that opens when half of its last 10 calls have failed. */
class SharedBreakersTest {
  private static final String NAME = "resilience4j:ratings";

  private int failures;
  private int cleanRuns;
  private String state = "CLOSED";
  private final SharedBreakers breakers =
      new SharedBreakers(
          (Instance)
              Proxy.newProxyInstance(
                  Instance.class.getClassLoader(),
                  new Class<?>[] {Instance.class},
                  (proxy, method, arguments) ->
                      List.of(method.getName().equals("settings") ? threshold() : target())));

  private static Setting threshold() {
    return new Setting(
        NAME, "circuitBreaker.failureRate", "50", Setting.Source.LIBRARY, null, null);
  }

  private TargetStats target() {
    var window = Map.of("state", state, "calls", 10, "minCalls", 10, "failureRate", failures * 10);
    return Json.read(Json.write(Map.of("name", NAME, "breaker", window)), TargetStats.class);
  }

  private SharedBreakers.Room reserve(int wanted) {
    return breakers.reserve(
        Set.of(NAME),
        wanted,
        () -> {
          cleanRuns++;
          failures = Math.max(0, failures - 1);
        });
  }

  @Test
  void itStopsOneFailureShortOfOpening() {
    assertThat(reserve(30).failures()).isEqualTo(4);
    assertThat(cleanRuns).isZero();
  }

  @Test
  void cleanRunsMakeRoomForThreeAttempts() {
    failures = 4;
    assertThat(reserve(30).failures()).isEqualTo(3);
    assertThat(cleanRuns).isEqualTo(3);
  }

  @Test
  void experimentsThatRunSideBySideShareTheRoom() {
    try (SharedBreakers.Room unused = reserve(1)) {
      assertThat(reserve(30).failures()).isEqualTo(3);
    }
  }

  @Test
  void aBreakerThatIsNotClosedHasNoRoom() {
    state = "HALF_OPEN";
    assertThat(reserve(1).failures()).isZero();
  }
}
