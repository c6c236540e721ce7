package dev.fusebox.lab.drill.ready;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.lab.drill.DrillOrder;
import dev.fusebox.lab.drill.simulation.World;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DrillOrderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "braker | rate=5/s | did you mean 'breaker'",
        "breaker | rate=fast | --rate: 'fast' is not a rate",
        "breaker | rate=1000000/s | at most 100000",
        "breaker | for=5 | --for:",
        "breaker | for=0 | above 0",
        "breaker | p99=1s | does not apply to the breaker drill",
        "breaker | skip=breaker.open | did you mean 'breaker.opens'",
        "breaker | watch=true | choose one of --url and --watch",
        "breaker | status=999 | --status:",
        "knee | errors=100% | below 100"
      })
  void aBadOrderIsRefusedWithItsCause(String drill, String option, String message) {
    assertThatThrownBy(() -> World.order(drill, List.of(1), option).script())
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "localhost:8080/?key=s3cret",
        "http://host/a b?key=s3cret",
        "ftp://user:s3cret@host/"
      })
  void aBadUrlIsRefusedWithoutBeingQuoted(String url) {
    assertThatThrownBy(
            () -> new DrillOrder("knee", null, List.of(url), null, null, null, null, null).script())
        .hasMessageContaining("URL")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aHeaderCannotSmuggleAnother() {
    Map<String, String> headers = Map.of("X-Key", "a\r\nAdmin: yes");
    assertThatThrownBy(
            () ->
                new DrillOrder(
                        "knee", null, List.of("http://host/"), null, headers, null, null, null)
                    .script())
        .hasMessageContaining("line break");
  }
}
