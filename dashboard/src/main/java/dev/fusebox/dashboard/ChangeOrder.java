package dev.fusebox.dashboard;

import dev.fusebox.control.remote.ChangeStamp;
import io.javalin.http.Context;
import io.javalin.http.PreconditionFailedResponse;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The server's side of {@link ChangeStamp}. Stamped changes are made one at a time, in the order of
 * their arrival, and one whose stamp has grown old is refused.
 */
final class ChangeOrder {
  /** A change that is stuck must not hold back Stop all for longer than this. */
  private static final long MAX_WAIT_MILLIS = 2_000;

  private final ReentrantLock turn = new ReentrantLock(true);

  void make(Routes.Action change, ApiRequest call) throws IOException {
    Context request = call.context();
    String stamp = request.header(ChangeStamp.SENT_AT);
    if (stamp == null) {
      change.run(call);
      return;
    }
    if (!stamp.matches("\\d{1,18}")) {
      throw new IllegalArgumentException(
          ChangeStamp.SENT_AT + " must repeat the " + ChangeStamp.SERVER_TIME + " of an answer");
    }
    boolean locked = awaitTurn();
    try {
      if (System.currentTimeMillis() - Long.parseLong(stamp) > ChangeStamp.MAX_AGE_MILLIS) {
        request.header(ChangeStamp.SERVER_TIME, Long.toString(System.currentTimeMillis()));
        throw new PreconditionFailedResponse(
            "the change arrived over 5 s late, so it was not made; send it again");
      }
      change.run(call);
    } finally {
      if (locked) {
        turn.unlock();
      }
    }
  }

  private boolean awaitTurn() {
    try {
      return turn.tryLock(MAX_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
