package dev.fusebox.core.invoke;

import dev.fusebox.control.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Unwraps and classifies the exceptions that calls throw. Fusebox's own exceptions are known by
 * name, since each application has its own copy of their classes.
 */
public final class Causes {
  public static final String TIMED_OUT = "dev.fusebox.TimedOutException";
  private static final String REJECTED = "dev.fusebox.RejectedException";
  static final String INJECTED = "dev.fusebox.InjectedFaultException";

  /** Kotlin's {@code withTimeout} reports a failure as a kind of cancellation. */
  private static final String COROUTINE_TIMEOUT = "kotlinx.coroutines.TimeoutCancellationException";

  /** Causes can form a ring. */
  private static final int MAX_DEPTH = 16;

  private Causes() {}

  /** The exception inside the wrappers that futures add. */
  public static Throwable peel(Throwable thrown) {
    Throwable bare = thrown;
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      Throwable cause =
          bare instanceof CompletionException || bare instanceof ExecutionException
              ? bare.getCause()
              : null;
      if (cause == null) {
        break;
      }
      bare = cause;
    }
    return bare;
  }

  /** The name of the exception class for a refusal. */
  static String exceptionName(Outcome refusal) {
    return switch (refusal) {
      case LIMITED -> "dev.fusebox.RateLimitedException";
      case OPEN -> "dev.fusebox.CircuitOpenException";
      case FULL -> "dev.fusebox.BulkheadFullException";
      case OFF -> "dev.fusebox.SwitchedOffException";
      default -> "dev.fusebox.ShedException";
    };
  }

  /** Whether these are all names of Fusebox's own refusals. */
  static boolean areRefusals(List<String> classNames) {
    List<String> others = new ArrayList<>(classNames);
    others.remove(REJECTED);
    for (Outcome outcome : Outcome.values()) {
      others.remove(exceptionName(outcome));
    }
    return others.isEmpty();
  }

  /** The refusal that an exception stands for, if it is one. */
  public static @Nullable Outcome refusal(Throwable thrown) {
    if (!isA(thrown, REJECTED)) {
      return null;
    }
    for (Outcome outcome : Outcome.values()) {
      if (outcome.isRefusal() && isA(thrown, exceptionName(outcome))) {
        return outcome;
      }
    }
    return Outcome.SHED;
  }

  public static boolean isA(Throwable thrown, String className) {
    for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals(className)) {
        return true;
      }
    }
    return false;
  }

  /** The interrupt behind one of our timeouts is that timeout's own, and no caller's giving up. */
  public static boolean isCancellation(Throwable thrown) {
    if (anyCause(thrown, cause -> isA(cause, TIMED_OUT))) {
      return false;
    }
    Throwable bare = peel(thrown);
    return (bare instanceof CancellationException && !isA(bare, COROUTINE_TIMEOUT))
        || anyCause(thrown, InterruptedException.class::isInstance);
  }

  public static boolean anyCause(Throwable thrown, Predicate<Throwable> test) {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < MAX_DEPTH; depth++) {
      if (test.test(cause)) {
        return true;
      }
      cause = cause.getCause();
    }
    return false;
  }

  /** Attaches the failure that a fallback was answering to the fallback's own exception. */
  public static Throwable suppressing(Throwable ofFallback, Throwable original) {
    // The bound is for an exception that is kept in a constant and thrown again and again.
    if (ofFallback != original && ofFallback.getSuppressed().length < MAX_DEPTH) {
      ofFallback.addSuppressed(original);
    }
    return ofFallback;
  }
}
