package dev.fusebox.integrations.client.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.Hold;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement or a commit. It applies any injected fault and the caller's
 * deadline, and records the outcome.
 */
final class Execution implements Exit {
  private final ClientCall call;
  private final DatabaseTarget database;
  private final Connection connection;
  private final @Nullable Statement statement;
  private final boolean batch;
  private final String verb;
  private final Attachments<Statement, Execution> faulted;
  private final @Nullable TimedStatement timed;
  private final Sessions sessions;
  private volatile boolean delayCancelled;
  private boolean closed;

  /**
   * Describes a call.
   *
   * @param statement null for a commit
   * @param timed null if the thread has no deadline
   * @param faulted where {@code Statement.cancel} finds a call that a fault is delaying
   */
  Execution(
      ClientCall call,
      DatabaseTarget database,
      Connection connection,
      @Nullable Statement statement,
      boolean batch,
      String verb,
      @Nullable TimedStatement timed,
      Sessions sessions,
      Attachments<Statement, Execution> faulted) {
    this.call = call;
    this.database = database;
    this.connection = connection;
    this.statement = statement;
    this.batch = batch;
    this.verb = verb;
    this.timed = timed;
    this.sessions = sessions;
    this.faulted = faulted;
  }

  Exit begin(Timer timer) {
    Injection injection = call.injection();
    Hold hold = call.hold();
    if (injection != null && hold != null) {
      if (statement != null) {
        faulted.put(statement, this);
      }
      Throwable instead = insteadOfSending(injection, hold);
      if (instead != null) {
        return refuse(instead);
      }
    }
    SQLException late = timed == null ? null : timed.begin(timer);
    if (late != null) {
      return refuse(late);
    }
    call.open();
    call.sending();
    return database.embedded() ? this : database.socket().during(this);
  }

  /**
   * Carries out a fault under which the statement never runs, and returns its exception. A delay
   * that outlasts the query timeout is one: a slow statement would be cancelled, and change
   * nothing.
   */
  private @Nullable Throwable insteadOfSending(Injection injection, Hold hold) {
    long query = queryTimeoutNanos();
    long network = networkTimeoutNanos();
    boolean queryFirst = query > 0 && (network == 0 || query < network);
    if (!call.isReplaced() && !(queryFirst && injection.delayNanos() > query)) {
      return null;
    }
    Hold.Wake wake = hold.await(queryFirst ? query : network, () -> false);
    if (wake == Hold.Wake.PASSED && !delayCancelled) {
      return call.error(() -> lost(DriverErrors.serverDown(source(), batch)));
    }
    if (wake != Hold.Wake.TIMED_OUT) {
      return cancelled();
    }
    call.unsent();
    call.end(Outcome.TIMED_OUT);
    return queryFirst
        ? DriverErrors.queryTimedOut(source())
        : lost(DriverErrors.connectionFailed(source(), WireErrors.readTimedOut()));
  }

  /** A driver that throws this has closed its connection, and the server has rolled back. */
  private SQLException lost(SQLException error) {
    database.lose(connection);
    closed = !database.embedded();
    return error;
  }

  /** An object of the driver itself, which a statement's connection is not under failover. */
  private Object source() {
    return statement == null ? connection : statement;
  }

  private long queryTimeoutNanos() {
    try {
      return statement == null ? 0 : SECONDS.toNanos(statement.getQueryTimeout());
    } catch (SQLException unsupported) {
      return 0;
    }
  }

  private long networkTimeoutNanos() {
    try {
      return MILLISECONDS.toNanos(connection.getNetworkTimeout());
    } catch (SQLException | AbstractMethodError unsupported) {
      return 0;
    }
  }

  private Answer refuse(Throwable error) {
    forget();
    call.unsent();
    call.end(error);
    if (statement == null && !closed) {
      // A commit that never arrives ends in a rollback. Left open, the transaction would be
      // committed when the pool turns auto-commit back on.
      try {
        connection.rollback();
      } catch (SQLException e) {
        error.addSuppressed(e);
      }
    }
    return Answer.throwing(error);
  }

  /** Called from any thread, when the statement is cancelled. */
  void cancelDelay() {
    Hold hold = call.hold();
    if (hold != null && !hold.isOver()) {
      delayCancelled = true;
      hold.release();
    }
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    call.close();
    Throwable replaced = timed == null ? null : timed.end(call, thrown);
    Hold hold = call.hold();
    Throwable instead = hold == null || thrown != null ? replaced : afterReply(hold);
    forget();
    if (statement == null) {
      sessions.transactionEnded(connection);
    } else {
      sessions.statementRan(connection);
    }
    call.end(instead == null ? thrown : instead);
    return instead == null ? null : Answer.throwing(instead);
  }

  private @Nullable Throwable afterReply(Hold hold) {
    boolean cutShort = false;
    if (!hold.hasStarted()) {
      // No socket took the fault: the database is embedded, or its driver uses channels.
      cutShort = hold.await(0, () -> false) != Hold.Wake.PASSED;
      if (hold.resets() && !cutShort) {
        return lost(DriverErrors.connectionFailed(source(), WireErrors.reset()));
      }
    }
    // The statement has run. To call a write cancelled would be a lie, so its cancel came too late.
    return (cutShort || delayCancelled) && verb.equals("SELECT") ? cancelled() : null;
  }

  private SQLException cancelled() {
    SQLException own = DriverErrors.statementCancelled(source());
    return timed == null ? own : timed.keepingConnection(own);
  }

  private void forget() {
    if (statement != null && call.hold() != null) {
      faulted.remove(statement);
    }
  }
}
