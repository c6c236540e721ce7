package dev.fusebox.core.guard.retry;

import dev.fusebox.control.text.Durations;
import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Deferred;
import dev.fusebox.core.kind.Attributes;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Decides how long a call pauses before its retry, or that it cannot wait for so long. */
final class Pacing {
  static final long TOO_LONG = -1;

  /** As {@code maxDuration}; {@link Deferred#FOREVER} if there is none. */
  final long withinNanos;

  private final long backoffNanos;
  private final long maxBackoffNanos;
  private final long longestAskedNanos;
  private final String retryAfter;

  Pacing(Attributes guard) {
    long maxDuration = guard.get(RetryKind.MAX_DURATION);
    backoffNanos = guard.get(RetryKind.BACKOFF);
    maxBackoffNanos = guard.get(RetryKind.MAX_BACKOFF);
    retryAfter = guard.get(RetryKind.RETRY_AFTER);
    withinNanos = maxDuration > 0 ? maxDuration : Deferred.FOREVER;
    longestAskedNanos = maxDuration > 0 ? maxDuration : maxBackoffNanos;
  }

  /** Whether a {@code Retry-After} counts, as it does unless a method gives the pause. */
  boolean honoursHeader() {
    return retryAfter.isEmpty();
  }

  /**
   * The pause, or {@link #TOO_LONG}. A method's answer replaces the backoff. A header only
   * lengthens it, so that no server can have itself called in a tight loop.
   *
   * @param headerNanos what is left of the attempt's {@code Retry-After}; 0 if it had none
   */
  long pauseNanos(Call call, long headerNanos) {
    long backoff =
        Backoff.nanos(backoffNanos, maxBackoffNanos, call.attempts(), ThreadLocalRandom.current());
    Duration given =
        call.invocation().ask(retryAfter, Duration.class, call.value(), call.failure());
    long asked = given == null ? headerNanos : given.isNegative() ? 0 : Durations.nanos(given);
    long pause = given == null ? Math.max(asked, backoff) : asked;
    return asked > longestAskedNanos || pause > withinNanos - (call.now() - call.start())
        ? TOO_LONG
        : pause;
  }
}
