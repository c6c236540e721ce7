package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.core.scope.Activity;
import dev.fusebox.core.scope.Blocker;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.OutboundRequest;
import dev.fusebox.core.scope.OutboundRequest.Effect;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.WireErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A statement or a commit under a deadline. A statement is cancelled at the deadline. One that
 * begins later runs only if it may be clean-up, and is cancelled at the end of the grace.
 */
final class TimedStatement {
  private final Deadline deadline;
  private final Activity activity;
  private final Sessions sessions;
  private final Connection connection;
  private final @Nullable Statement statement;
  private final @Nullable String sql;
  private final OutboundRequest request;
  private @Nullable Cancellation cancellation;
  private volatile @Nullable Blocker commit;
  private boolean late;

  /**
   * Describes a call.
   *
   * @param statement null for a commit
   */
  TimedStatement(
      Deadline deadline,
      Sessions sessions,
      Connection connection,
      @Nullable Statement statement,
      String target,
      @Nullable String sql) {
    this.deadline = deadline;
    this.activity = deadline.activity();
    this.sessions = sessions;
    this.connection = connection;
    this.statement = statement;
    this.sql = sql;
    this.request = new OutboundRequest(target, () -> SqlEffect.of(sql), () -> String.valueOf(sql));
  }

  /**
   * Returns what to throw in place of sending it, or null if it may be sent; then call {@link
   * #end}.
   */
  @Nullable SQLException begin(Timer timer) {
    if (statement == null) {
      // An interrupt in the middle of an embedded database's commit can break the database.
      commit = deadline.block(Blocker.Kind.UNINTERRUPTIBLE, this::abortCommit);
    } else {
      cancellation = new Cancellation(deadline, statement, timer);
    }
    if (activity.admit(request)) {
      late = deadline.expired();
      return null;
    }
    unblock();
    if (request.effect() == Effect.CREATE) {
      if (statement == null || SqlVerb.of(String.valueOf(sql)).equals("COMMIT")) {
        sessions.commitRefused(connection);
      }
    } else if (!deadline.useGrace() && cleanUpFailed()) {
      return closed();
    }
    return keepingConnection(DriverErrors.statementCancelled(source()));
  }

  private void abortCommit() {
    Blocker running = commit;
    if (running != null) {
      running.abortInner();
    }
  }

  /** Returns what to throw in place of the driver's exception, if anything. */
  @Nullable SQLException end(ClientCall call, @Nullable Throwable thrown) {
    unblock();
    // A commit that was cut short may have gone through all the same.
    activity.ended(request, thrown == null || statement == null);
    // An embedded database's connection that no pool lent may be the only one, and hold all data.
    if (call.usedSocket() || activity.hasBorrowed()) {
      activity.used(connection);
    }
    if (thrown == null) {
      if (late && SqlEffect.changesSession(sql) && activity.hasUsed(connection)) {
        sessions.cleanedUp(connection);
      }
      return null;
    }
    // Connector/J reports a cancel even when its socket has been closed, and stays in its pool.
    boolean socketClosed = call.usedSocket() && cancellation != null && cancellation.gaveUp();
    if (socketClosed) {
      Sessions.close(connection);
    }
    if (socketClosed
        || ((late || (deadline.expired() && SqlEffect.changesSession(sql))) && cleanUpFailed())) {
      SQLException closed = closed();
      closed.addSuppressed(thrown);
      return closed;
    }
    return thrown instanceof SQLException own ? keepingConnection(own) : null;
  }

  /**
   * The exception of a cancelled statement, in a type that no pool takes for a broken connection.
   * Some drivers report a cancel as a {@link SQLTimeoutException}, on which HikariCP 4 and 5 close
   * the connection, so the rollback would fail and hide the timeout.
   */
  SQLException keepingConnection(SQLException cancelled) {
    if (deadline.expired()) {
      for (Throwable linked : cancelled) {
        if (linked instanceof SQLTimeoutException) {
          return new SQLException(
              cancelled.getMessage(), cancelled.getSQLState(), cancelled.getErrorCode(), cancelled);
        }
      }
    }
    return cancelled;
  }

  private boolean cleanUpFailed() {
    return activity.hasUsed(connection) && sessions.cleanUpFailed(connection);
  }

  /** Pools evict a connection that throws this. */
  private SQLException closed() {
    return DriverErrors.connectionFailed(source(), WireErrors.deadlinePassed());
  }

  private Object source() {
    return statement == null ? connection : statement;
  }

  private void unblock() {
    if (cancellation != null) {
      cancellation.end();
    }
    Blocker running = commit;
    if (running != null) {
      running.close();
    }
  }
}
