package dev.fusebox.agent.target;

import dev.fusebox.agent.fault.CallFacts;
import dev.fusebox.agent.fault.Injection;
import dev.fusebox.agent.metrics.Meter;
import org.jspecify.annotations.Nullable;

/** The row for the clients of one kind that came after the limit. Faults still match each name. */
final class Overflow extends Target {
  Overflow(String name) {
    super(name, name, new Meter());
  }

  @Override
  protected boolean standsIn() {
    return true;
  }

  /** A target that is not kept, and is counted in this row. */
  Target member(String member) {
    return new Target(member, member, meter()) {
      @Override
      public boolean hasFaults() {
        return Overflow.this.hasFaults();
      }

      @Override
      public @Nullable Injection inject(@Nullable CallFacts facts) {
        return Overflow.this.injectAs(member, facts);
      }

      @Override
      Target row() {
        return Overflow.this;
      }
    };
  }
}
