package dev.fusebox.bench;

import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import dev.fusebox.bench.run.Surroundings;
import java.util.List;

/** {@link PerKey} at 1,000,000 keys. */
@Comparison(
    suite = "keys",
    title = "Per-key limits, 1,000,000 keys",
    needs = MillionKeys.Count.class,
    warmUp = 3,
    goals = @Goal(aim = Aim.FASTER_OR_NEAR_FLOOR, times = 2))
public class MillionKeys extends PerKey.Contenders {
  /** Tells each fork how many keys to make. */
  public static class Count implements Surroundings {
    @Override
    public List<String> jvmArguments() {
      return List.of("-Dbench.keys=" + PerKey.MOST_KEYS);
    }
  }
}
