package dev.fusebox.bench;

import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import dev.fusebox.bench.run.Surroundings;
import dev.fusebox.control.yaml.YamlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;

/** The guards of {@link GuardedCall}, put by a config file on a method with no annotation. */
@Comparison(
    suite = "mixed",
    title = "Limiter + breaker + fallback from a config file",
    needs = GuardedByConfig.ConfigFile.class,
    goals = {@Goal(aim = Aim.FASTER, times = 2), @Goal(aim = Aim.NO_ALLOCATION)})
public class GuardedByConfig {
  /** The method under the agent. */
  public static class Guarded extends UnderAgent {
    @Override
    protected long call(long input) {
      return Work.body(input);
    }

    long fallback() {
      return Work.FALLBACK;
    }

    @Override
    protected List<String> guards() {
      return List.of("rateLimited", "circuitBreaker", "fallback");
    }
  }

  /** The file that guards it. */
  public static class ConfigFile implements Surroundings {
    private final Path file = Files.createTempFile("fusebox-bench", ".yaml");

    public ConfigFile() throws IOException {
      Map<String, ?> guards =
          Map.of(
              "rateLimited",
              Work.RATE,
              "circuitBreaker",
              Map.of("enabled", true),
              "fallback",
              "fallback");
      Files.writeString(
          file,
          YamlWriter.write(Map.of("targets", Map.of(Guarded.class.getName() + "#call", guards))));
    }

    @Override
    public List<String> jvmArguments() {
      return List.of("-Dfusebox.config=" + file);
    }

    @Override
    public void close() throws IOException {
      Files.delete(file);
    }
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender(Resilience4jCore.NAME)
  public long resilience4j(Resilience4jCore peer, Work work) {
    return peer.guarded(Work::body, work.next());
  }
}
