package dev.fusebox.agent.client.socket;

import dev.fusebox.agent.client.WireErrors;
import dev.fusebox.agent.hook.Answer;
import dev.fusebox.agent.hook.Exit;
import dev.fusebox.agent.scope.Blocker;
import dev.fusebox.agent.scope.Deadline;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A connect, read or write under a deadline. At the deadline its socket is closed; after it the
 * operation is refused, or a client would quietly send its request again on a new connection.
 */
final class Operation implements Exit {
  private final Deadline deadline;
  private final Blocker blocker;
  private final Runnable close;
  private @Nullable Exit inner;

  private Operation(Deadline deadline, Runnable close) {
    this.deadline = deadline;
    this.blocker = deadline.blockOn(close);
    this.close = close;
  }

  /** Puts the deadline around whatever else the hook does, which is left out if it has passed. */
  static @Nullable Exit around(Deadline deadline, Runnable close, Supplier<@Nullable Exit> hook)
      throws Throwable {
    Operation operation = new Operation(deadline, close);
    if (deadline.forbidsIo()) {
      operation.blocker.close();
      return operation.timedOut();
    }
    operation.inner = hook.get();
    return operation.inner instanceof Answer ? operation.exit(null, null) : operation;
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown)
      throws Throwable {
    Answer answer;
    try {
      answer = inner == null ? null : inner.exit(returned, thrown);
    } finally {
      blocker.close();
    }
    // A close may be on its way even though the operation succeeded. Failing it keeps the socket
    // out of the pool, where the close would hit another thread's request.
    boolean cutShort = (thrown != null || answer != null) && deadline.forbidsIo();
    return cutShort || blocker.aborted() ? timedOut() : answer;
  }

  private Answer timedOut() {
    close.run();
    return Answer.throwing(WireErrors.deadlinePassed());
  }
}
