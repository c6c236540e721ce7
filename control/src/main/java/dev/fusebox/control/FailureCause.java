package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/**
 * How a call failed. It never holds an exception's message, which may hold users' data.
 *
 * @param detail the status, or the name of the exception's class, if there was either
 */
public record FailureCause(Kind kind, @Nullable String detail) {
  /** The ways to fail that call for different remedies. */
  public enum Kind {
    /** The answer was an HTTP or gRPC status that blames the server. */
    STATUS,
    /** The client's own timeout or a guard's ended the call. */
    TIMEOUT,
    /** A call has had no answer for seconds, and still holds up its request. */
    HANGING,
    /** The caller cancelled a call that had had no answer for a second or more. */
    ABANDONED,
    CONNECTION_REFUSED,
    CONNECTION_LOST,
    UNKNOWN_HOST,
    /** Any other exception. */
    EXCEPTION,
    /** A method returned a result that its guards count as a failure. */
    RESULT
  }

  public static FailureCause status(int status) {
    return new FailureCause(Kind.STATUS, Integer.toString(status));
  }
}
