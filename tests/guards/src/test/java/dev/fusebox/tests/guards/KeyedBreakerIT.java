package dev.fusebox.tests.guards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.CircuitOpenException;
import dev.fusebox.control.BreakerChange;
import dev.fusebox.control.BreakerChange.Action;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Instance;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A breaker for each key, from the config file, as an operator sees and forces it. */
class KeyedBreakerIT {
  static class Tenants {
    public static void main(String[] args) throws Exception {
      Puppet.serve(Tenants.class);
    }

    static String fetch(String token) throws IOException {
      if (token.equals("secret-bad")) {
        throw new IOException();
      }
      return "ok";
    }

    static String both() {
      return Stream.of("secret-bad", "secret-good")
          .map(Tenants::outcome)
          .collect(Collectors.joining(" "));
    }

    private static String outcome(String token) {
      try {
        return fetch(token);
      } catch (IOException e) {
        return "failed";
      } catch (CircuitOpenException e) {
        return "open";
      }
    }
  }

  @Test
  void forcingHoldsEveryKeyAndNoKeyIsShown(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("fusebox.yaml"),
            "targets: {Tenants.fetch: {circuitBreaker: {per: arg0, window: 1, openFor: 1h,"
                + " maxOpenFor: 3h}}}");
    try (App app = Jvm.of(Tenants.class).option("config", file).start()) {
      assertThat(app.call("both")).isEqualTo("failed ok");
      assertThat(app.call("both")).isEqualTo("open ok");
      Instance agent = app.instance();
      BreakerStats stats = agent.targets("*#fetch").get(0).breaker();
      assertThat(stats.keys()).isEqualTo(new BreakerStats.Keys("arg0", 2, 1, 0));
      assertThat(stats.nextOpenForMillis()).isEqualTo(7_200_000);

      agent.changeBreaker(new BreakerChange("Tenants.fetch", Action.OPEN, null));
      assertThat(app.call("both")).isEqualTo("open open");
      agent.changeBreaker(new BreakerChange("Tenants.fetch", Action.CLOSE, null));
      assertThat(app.call("both") + ", " + app.call("both")).isEqualTo("failed ok, failed ok");
      agent.changeBreaker(new BreakerChange("Tenants.fetch", Action.RESET, null));
      assertThat(app.call("both") + ", " + app.call("both")).isEqualTo("failed ok, open ok");

      assertThat(agent.events(0).toString()).contains("for one key");
      assertThat(agent.events(0) + " " + agent.targets()).doesNotContain("secret");
    }
  }
}
