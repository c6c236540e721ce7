package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.core.scope.Blocker;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.trace.Trace;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A rollback. It is clean-up, so a deadline does not end it before the grace is over. */
final class Rollback extends Housekeeping {
  private final Connection connection;
  private final Sessions sessions;
  private final boolean whole;
  private final @Nullable Blocker cleanUp;

  private Rollback(Connection connection, Sessions sessions, boolean whole) {
    this.connection = connection;
    this.sessions = sessions;
    this.whole = whole;
    Deadline deadline = Deadline.current();
    this.cleanUp = deadline == null ? null : deadline.cleanUp();
  }

  /**
   * Begins a rollback.
   *
   * @param whole false if it goes back only to a savepoint
   */
  static @Nullable Exit begin(Connection connection, Sessions sessions, boolean whole) {
    return find(Rollback.class) != null ? null : new Rollback(connection, sessions, whole).begin();
  }

  /** Turning auto-commit on commits, so after a deadline the transaction is rolled back first. */
  static @Nullable Exit beforeAutoCommit(Connection connection, Sessions sessions) {
    if (sessions.isSettled(connection)) {
      // A driver may call its own commit here, which sends nothing, and so is no call.
      return new Housekeeping().begin();
    }
    Deadline deadline = Deadline.current();
    if (deadline == null || !deadline.forbidsIo() || !Sessions.isInTransaction(connection)) {
      return null;
    }
    sessions.commitRefused(connection);
    try {
      connection.rollback();
      // A driver may go on to call its own commit, which now has nothing to commit.
      return new Housekeeping().begin();
    } catch (SQLException e) {
      return Answer.throwing(e);
    }
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    close();
    if (cleanUp != null) {
      cleanUp.close();
    }
    if (whole) {
      sessions.transactionEnded(connection);
      Trace trace = MarkedRequest.currentTrace();
      if (trace != null) {
        trace.transactionEnded(connection);
      }
    }
    return null;
  }
}
