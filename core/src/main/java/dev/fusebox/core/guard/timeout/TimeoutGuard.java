package dev.fusebox.core.guard.timeout;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.invoke.Invocation;
import org.jspecify.annotations.Nullable;

/** Starts an attempt's deadline, or only counts the attempts that would have missed it. */
final class TimeoutGuard extends Guard {
  private final long nanos;

  /** What every call gets. */
  private final Decision start;

  TimeoutGuard(long nanos, boolean observeOnly) {
    this.nanos = nanos;
    this.start = observeOnly ? new Observe() : new Limiting();
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    return start;
  }

  @Override
  public boolean followsAdmittedWork() {
    return true;
  }

  private final class Limiting extends Permit {
    Limiting() {
      super(true);
    }

    @Override
    public long timeoutNanos() {
      return nanos;
    }
  }

  private final class Observe extends Deferred {
    @Override
    public Decision resume(Call call) {
      return new Observing(call.now() + nanos);
    }

    @Override
    public boolean isShared() {
      return true;
    }
  }

  private static final class Observing extends Permit {
    private final long deadline;

    Observing(long deadline) {
      super(false);
      this.deadline = deadline;
    }

    @Override
    public void exit(Call call) {
      if (call.hasBegunWork() && call.now() - deadline >= 0) {
        call.meter().wouldRefuse(Outcome.TIMED_OUT);
      }
    }
  }
}
