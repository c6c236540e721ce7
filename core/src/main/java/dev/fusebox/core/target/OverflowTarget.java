package dev.fusebox.core.target;

import dev.fusebox.core.fault.CallFacts;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.metrics.Meter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts together the dependencies of one kind that appeared after {@link Targets#MAX_CLIENTS} was
 * reached. A fault still matches each of them by its own name.
 */
final class OverflowTarget extends Target {
  OverflowTarget(String name) {
    super(name, name, new Meter());
  }

  @Override
  protected boolean standsIn() {
    return true;
  }

  /** A short-lived target for one of those dependencies, whose calls are counted here. */
  Target member(String member) {
    return new Target(member, member, meter()) {
      @Override
      public boolean hasFaults() {
        return OverflowTarget.this.hasFaults();
      }

      @Override
      public @Nullable Injection inject(List<String> callAliases, @Nullable CallFacts facts) {
        return OverflowTarget.this.injectAs(member, callAliases, facts);
      }

      @Override
      public boolean hasRow() {
        return false;
      }

      @Override
      Target row() {
        return OverflowTarget.this;
      }
    };
  }
}
