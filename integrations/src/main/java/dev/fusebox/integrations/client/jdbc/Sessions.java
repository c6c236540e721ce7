package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.integrations.hook.Attachments;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Closes each connection whose clean-up after a deadline has failed. It may still hold a role or a
 * lock, and its pool would lend it out as healthy. One that is in a transaction is closed when that
 * ends, since the application's rollback would otherwise fail, and hide the timeout.
 */
final class Sessions {
  /** Those whose open transaction holds clean-up, and whether that has failed. */
  private final Attachments<Connection, Boolean> failed = new Attachments<>();

  /** Those that have run no statement since their last commit or rollback. */
  private final Attachments<Connection, Boolean> settled = new Attachments<>();

  /** Returns whether the connection has been closed. */
  boolean cleanUpFailed(Connection connection) {
    if (isInTransaction(connection)) {
      failed.put(connection, true);
      return false;
    }
    close(connection);
    return true;
  }

  void cleanedUp(Connection connection) {
    if (isInTransaction(connection)) {
      failed.attach(connection, false);
    }
  }

  /** The rollback that takes the commit's place will undo the clean-up too. */
  void commitRefused(Connection connection) {
    if (failed.get(connection) != null) {
      failed.put(connection, true);
    }
  }

  void statementRan(Connection connection) {
    if (settled.size() > 0) {
      settled.remove(connection);
    }
  }

  /** Whether a commit would have nothing to do. */
  boolean isSettled(Connection connection) {
    return settled.get(connection) != null;
  }

  void transactionEnded(Connection connection) {
    settled.put(connection, true);
    if (Boolean.TRUE.equals(failed.remove(connection))) {
      close(connection);
    }
  }

  static boolean isInTransaction(Connection connection) {
    try {
      return !connection.getAutoCommit();
    } catch (SQLException closed) {
      return false;
    }
  }

  /** An abort waits for no server, but some drivers ignore it. */
  static void close(Connection connection) {
    try (connection) {
      connection.abort(Runnable::run);
    } catch (SQLException | AbstractMethodError brokenOrUnsupported) {
      // Whoever uses the connection next gets an exception of its own.
    }
  }
}
