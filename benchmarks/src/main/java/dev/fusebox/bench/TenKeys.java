package dev.fusebox.bench;

import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import dev.fusebox.bench.run.Surroundings;
import java.util.List;

/** {@link PerKey} at 10 keys. */
@Comparison(
    suite = "keys",
    title = "Per-key limits, 10 keys",
    needs = TenKeys.Count.class,
    goals = {@Goal(aim = Aim.FASTER, times = 2), @Goal(aim = Aim.ADDS_LESS, times = 2)})
public class TenKeys extends PerKey.Contenders {
  /** Tells each fork how many keys to make. */
  public static class Count implements Surroundings {
    @Override
    public List<String> jvmArguments() {
      return List.of("-Dbench.keys=10");
    }
  }
}
