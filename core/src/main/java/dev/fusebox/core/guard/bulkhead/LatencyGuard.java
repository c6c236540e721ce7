package dev.fusebox.core.guard.bulkhead;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.LatencyListener;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.guard.bulkhead.AdaptiveSize.Ending;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.invoke.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * Times each attempt inside an adaptive bulkhead, without the wait for its slot. Where a slot goes
 * with a connection, as in JDBC, it times each step on that connection. A tester's calls meet only
 * the tester's own, so their injected delays move no limit that others obey.
 */
final class LatencyGuard extends Guard {
  private static final long AT_ONCE_NANOS = 1_000_000;

  private final Permit timed;

  LatencyGuard(AdaptiveSize size) {
    timed =
        new Permit(true) {
          @Override
          public LatencyListener latencyListener() {
            return size;
          }

          @Override
          public void exit(Call call) {
            Ending ending = call.hasBegunWork() ? ending(call) : null;
            if (ending != null) {
              size.ended(ending, call.workStart(), call.now());
            }
          }
        };
  }

  /** Null for a call that was given up at once, as is one whose work goes on in steps. */
  private static @Nullable Ending ending(Call call) {
    Outcome outcome = call.outcome();
    Throwable failure = call.failure();
    if (outcome == Outcome.OK || outcome == Outcome.IGNORED) {
      return Ending.ANSWERED;
    } else if (outcome == Outcome.CANCELLED && call.now() - call.workStart() < AT_ONCE_NANOS) {
      return null;
    }
    boolean timedOut =
        outcome == Outcome.TIMED_OUT
            || (failure != null && Causes.anyCause(failure, FailureCauses::isTimeout));
    return timedOut && call.hasVerdict() ? Ending.TIMED_OUT : Ending.FAILED;
  }

  @Override
  public Decision enter(@Nullable Invocation invocation, long now) {
    return timed;
  }

  @Override
  public boolean followsAdmittedWork() {
    return true;
  }
}
