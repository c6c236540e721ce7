package dev.fusebox.integrations.foreign;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.integrations.foreign.ForeignTarget.Role;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One guard of a {@link ForeignTarget}. Both the library's object and the code that reads it are
 * held weakly, since either would keep the application's classes alive. Of several objects with one
 * name and role, the last that was used is shown.
 */
public final class ForeignGuard {
  /** Reads a library's guards of one type. Its handlers keep it alive. */
  @FunctionalInterface
  public interface Reader {
    GuardView view(Object guard);
  }

  private record Source(WeakReference<Object> guard, WeakReference<Reader> reader) {}

  private final ForeignTarget target;
  private final Role role;
  private final Outcome refusal;
  private final Exit permitExit = this::afterPermit;
  private volatile @Nullable Source source;

  ForeignGuard(ForeignTarget target, Role role) {
    this.target = target;
    this.role = role;
    this.refusal =
        switch (role) {
          case BREAKER -> Outcome.OPEN;
          case THREAD_POOL, BULKHEAD -> Outcome.FULL;
          default -> Outcome.LIMITED;
        };
  }

  public ForeignTarget target() {
    return target;
  }

  /** Shows this object's state and settings from now on. */
  public ForeignGuard show(Object guard, Reader reader) {
    Source shown = source;
    if (shown == null || !shown.guard.refersTo(guard)) {
      source = new Source(new WeakReference<>(guard), new WeakReference<>(reader));
    }
    return this;
  }

  /** As {@link #show}, for a guard that a call is passing. */
  public ForeignGuard use(Object guard, Reader reader) {
    target.passedBy(role);
    return show(guard, reader);
  }

  GuardView view() {
    Source shown = source;
    Object guard = shown == null ? null : shown.guard.get();
    Reader reader = shown == null ? null : shown.reader.get();
    return guard == null || reader == null ? GuardView.NONE : reader.view(guard);
  }

  /** Whether a guard's method has said no: by throwing, or with false or a negative wait. */
  public static boolean saysNo(@Nullable Object returned, @Nullable Throwable thrown) {
    return thrown != null
        || Boolean.FALSE.equals(returned)
        || (returned instanceof Long wait && wait < 0);
  }

  /** Counts the answer of a method that asks for a permit. */
  public Exit countingPermit() {
    return permitExit;
  }

  private @Nullable Answer afterPermit(@Nullable Object returned, @Nullable Throwable thrown) {
    if (saysNo(returned, thrown)) {
      target.meter().untimed(refusal);
    } else if (role != Role.BREAKER) {
      // Only a breaker is told how the call goes.
      ended(Outcome.OK);
    }
    return null;
  }

  /** Counts a call whose time the guard does not know. */
  public void ended(Outcome outcome) {
    if (target.isLedBy(role)) {
      target.meter().untimed(outcome);
    }
  }

  /** Counts a call that ended with an exception, unless it has been counted as refused. */
  public void failed(Throwable thrown) {
    if (!isRefusal(thrown)) {
      ended(outcomeOf(thrown));
    }
  }

  /** Whether the exception is the refusal of a guard of the same target, and so is counted. */
  public boolean isRefusal(Throwable thrown) {
    return target.isOwnRefusal(unwrap(thrown));
  }

  /** Whether an exception means that the call failed or timed out. */
  public static Outcome outcomeOf(Throwable thrown) {
    return unwrap(thrown) instanceof TimeoutException ? Outcome.TIMED_OUT : Outcome.FAILED;
  }

  private static Throwable unwrap(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return cause != null
            && (thrown instanceof CompletionException || thrown instanceof ExecutionException)
        ? cause
        : thrown;
  }

  /** Counts a retry. It goes round the target's other guards, so those count it as a call. */
  public void retried() {
    if (target.isLedBy(role)) {
      target.meter().retry();
    } else {
      target.meter().retryAsCall();
    }
  }
}
