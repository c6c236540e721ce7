package dev.fusebox.dashboard.view;

import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.BulkheadStats;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tester as the page shows it: only the guards that are its own. */
record TesterView(TesterHeader header, boolean recovering, List<Guards> guards) {
  /** The tester's own guards on one target. */
  record Guards(String target, @Nullable BreakerStats breaker, @Nullable BulkheadStats bulkhead) {}

  static TesterView of(TesterStats tester) {
    return new TesterView(
        tester.header(),
        tester.recovering(),
        tester.targets().stream()
            .filter(target -> !target.kind().has(TargetKind.Trait.FOREIGN))
            .filter(target -> target.breaker() != null || target.bulkhead() != null)
            .map(target -> new Guards(target.name(), target.breaker(), target.bulkhead()))
            .toList());
  }
}
