package dev.fusebox.agent.client.jdbc;

import dev.fusebox.agent.hook.Answer;
import dev.fusebox.agent.hook.Exit;
import dev.fusebox.agent.scope.Blocker;
import dev.fusebox.agent.scope.Deadline;
import dev.fusebox.agent.time.Timer;
import org.jspecify.annotations.Nullable;

/** A rollback. It is clean-up, so a deadline does not end it before the grace is over. */
final class Rollback extends Housekeeping {
  private final @Nullable Blocker cleanUp;

  private Rollback() {
    Deadline deadline = Deadline.current();
    this.cleanUp = deadline == null ? null : deadline.cleanUp();
  }

  static @Nullable Exit begin(Timer timer) {
    return find(Rollback.class) != null ? null : new Rollback().begin();
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    close();
    if (cleanUp != null) {
      cleanUp.close();
    }
    return null;
  }
}
