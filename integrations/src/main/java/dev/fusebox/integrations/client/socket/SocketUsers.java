package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.scope.Deadline;
import dev.fusebox.integrations.client.ClientCall;
import org.jspecify.annotations.Nullable;

/**
 * Who has been writing to a socket and reading it, which tells whether a deadline may close it. The
 * threads that use a socket take turns under locks of their own, so most fields are plain.
 */
final class SocketUsers {
  private static final long UNTIMED = 0;

  /** Whether it carries several threads' requests at once. */
  volatile boolean multiplexed;

  /** Whether one call after another writes to it and nobody reads, as with a log. */
  private boolean oneWay;

  private long writer = UNTIMED;
  private boolean writtenLate;
  private boolean unanswered;

  void read() {
    unanswered = false;
    oneWay = false;
  }

  void write(@Nullable Deadline deadline, @Nullable ClientCall call) {
    long id = deadline == null ? UNTIMED : deadline.callId();
    oneWay |= unanswered && writer != id && call == null;
    writer = id;
    writtenLate = deadline != null && deadline.expired();
    unanswered = true;
  }

  /** Whether others depend on the socket, so that no deadline may close it. */
  boolean isShared() {
    return multiplexed || oneWay;
  }

  boolean wasWrittenBy(Deadline deadline) {
    return writer == deadline.callId();
  }

  /** Whether what there is to read is the reply to something that the body sent in time. */
  boolean awaitsTimelyReply(Deadline deadline) {
    return wasWrittenBy(deadline) && !writtenLate;
  }

  /** Whether a write would go on with something that the body began to send in time. */
  boolean isInTimelyRequest(Deadline deadline) {
    return unanswered && awaitsTimelyReply(deadline);
  }
}
