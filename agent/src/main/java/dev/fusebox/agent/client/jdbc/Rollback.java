package dev.fusebox.agent.client.jdbc;

import dev.fusebox.agent.hook.Answer;
import dev.fusebox.agent.hook.Exit;
import dev.fusebox.agent.scope.Blocker;
import dev.fusebox.agent.scope.Deadline;
import dev.fusebox.agent.time.Alarm;
import dev.fusebox.agent.time.Timer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A rollback. It gets through after a deadline, for a second. */
final class Rollback extends Housekeeping {
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private volatile @Nullable Blocker shield;
  private volatile @Nullable Alarm giveUp;
  private final Timer timer;

  private Rollback(Timer timer) {
    this.timer = timer;
  }

  static @Nullable Exit begin(Timer timer) {
    if (find(Rollback.class) != null) {
      return null;
    }
    Rollback rollback = new Rollback(timer);
    Deadline deadline = Deadline.current();
    if (deadline != null) {
      rollback.shield = deadline.shield(rollback::startGrace);
      if (deadline.expired()) {
        rollback.startGrace();
      }
    }
    return rollback.begin();
  }

  private void startGrace() {
    giveUp =
        timer.after(
            GRACE_NANOS,
            () -> {
              if (shield != null) {
                shield.abortInner();
              }
            });
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    close();
    if (shield != null) {
      shield.close();
    }
    if (giveUp != null) {
      timer.disarm(giveUp);
    }
    return null;
  }
}
