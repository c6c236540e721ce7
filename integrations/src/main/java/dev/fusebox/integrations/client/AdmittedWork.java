package dev.fusebox.integrations.client;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One blocking step of a call that its guards have let in already, such as a statement on a
 * borrowed connection. Nothing refuses it, since it may be clean-up. The timeout bounds it, and the
 * breaker hears how it went.
 */
public final class AdmittedWork implements Exit {
  /** What a step is, which decides what the guards make of it. */
  public enum Step {
    /** Getting a connection. Success does not show that the server answers. */
    CONNECT,
    /** As a connect, but never timed: a write that is cut leaves half a message behind. */
    WRITE,
    /** A wait for the server's answer. */
    REPLY
  }

  /** How a client's exceptions relate to the guards. */
  public interface Failures {
    /** False for an error that blames the request, which shows that the server works. */
    default boolean isOutage(Throwable thrown) {
      return true;
    }

    /** The client's own kind of exception for a step that the timeout ended with {@code thrown}. */
    Throwable timedOut(Throwable ours, Throwable thrown);
  }

  private final GateCall guards;
  private final Step step;
  private final Failures failures;
  private @Nullable Exit inner;

  private AdmittedWork(GateCall guards, Step step, Failures failures) {
    this.guards = guards;
    this.step = step;
    this.failures = failures;
  }

  /**
   * Puts the guards around whatever else a handler does.
   *
   * @param guards from {@link ClientCalls#admitted}
   */
  public static Exit around(
      GateCall guards, Step step, Failures failures, Supplier<@Nullable Exit> hook) {
    AdmittedWork work = new AdmittedWork(guards, step, failures);
    guards.admit();
    if (step != Step.WRITE) {
      guards.limitThread();
    }
    try {
      work.inner = hook.get();
    } catch (RuntimeException | Error e) {
      guards.cancelled();
      throw e;
    }
    if (work.inner instanceof Answer given) {
      // An exception in place of the step is a fault's, whatever its type.
      Answer timedOut = work.end(given.failure(), true);
      return timedOut == null ? given : timedOut;
    }
    return work;
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown)
      throws Throwable {
    Answer answer;
    try {
      answer = inner == null ? null : inner.exit(returned, thrown);
    } catch (Throwable e) {
      guards.cancelled();
      throw e;
    }
    Throwable failure = answer == null ? thrown : answer.failure();
    Answer timedOut = end(failure, failure != null && failures.isOutage(failure));
    return timedOut == null ? answer : timedOut;
  }

  /** A step that succeeds too late counts as timed out, but it has run, so its result stands. */
  private @Nullable Answer end(@Nullable Throwable failure, boolean isOutage) {
    if (failure == null && step == Step.CONNECT) {
      guards.connected();
      return null;
    } else if (failure == null && step == Step.WRITE) {
      guards.cancelled();
      return null;
    }
    guards.ended(isOutage ? failure : null, false);
    Throwable ours = guards.outcome() == Outcome.TIMED_OUT ? guards.ownException() : null;
    return failure == null || ours == null
        ? null
        : Answer.throwing(failures.timedOut(ours, failure));
  }
}
