package dev.fusebox.integrations.client.jdbc;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fusebox.core.call.Slot;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.client.AdmittedWork;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.ConnectCalls.Waiter;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.HeldSlots;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Getting a connection, from a data source or a driver. The outermost method is the application's
 * call. A connection that a pool opens for itself is no call unless it fails, and only {@code
 * --down} hits it: the pool then drains and makes its callers wait, as it does in a real outage.
 */
public final class JdbcConnects {
  /** Marks the application's call, so that the layers beneath it are not counted again. */
  private static final class Connecting extends Scope {}

  private static final Exit NOTHING = (returned, thrown) -> null;

  private final ClientCalls calls;
  private final ConnectCalls connects;
  private final DataSources sources;

  public JdbcConnects(ClientCalls calls, ConnectCalls connects) {
    this.calls = calls;
    this.connects = connects;
    this.sources = new DataSources(calls);
  }

  /**
   * Enters a data source's {@code getConnection}.
   *
   * @param isPool whether it is a pool that is known by name, and so has one database
   */
  public @Nullable Exit fromSource(Object source, boolean isPool) {
    DataSources.Known known = sources.of(source, isPool);
    DatabaseTarget database = known.database();
    Exit exit =
        database == null || isNested() || isUpkeep()
            ? null
            : guardedCall(database, source, () -> DataSources.waitMillis(source));
    if (known.settled() || exit instanceof Answer) {
      return exit;
    }
    return (returned, thrown) -> {
      if (returned instanceof Connection lent) {
        sources.learn(source, lent);
      }
      return exit == null ? null : exit.exit(returned, thrown);
    };
  }

  /** Enters a driver's {@code connect}, which {@link DriverManager} tries on every driver. */
  public @Nullable Exit fromDriver(Driver driver, @Nullable String url) {
    if (url == null || !accepts(driver, url)) {
      return null;
    }
    DatabaseTarget database = DatabaseTarget.at(url, calls);
    Exit exit =
        isNested()
            ? NOTHING
            : isUpkeep()
                ? connects.upkeep(database.target(), Waiter.NOBODY)
                : guardedCall(
                    database, driver, () -> SECONDS.toMillis(DriverManager.getLoginTimeout()));
    if (exit instanceof Answer) {
      return exit;
    }
    if (database.isServerDown(connects)) {
      SQLException refused = DriverErrors.cannotConnect(driver, WireErrors.refused());
      return failing(exit, refused);
    }
    Exit login = new Housekeeping().begin();
    return database
        .socket()
        .during(
            (returned, thrown) -> {
              login.exit(returned, thrown);
              return exit.exit(returned, thrown);
            });
  }

  private static Answer failing(Exit exit, SQLException error) {
    try {
      Answer instead = exit.exit(null, error);
      if (instead != null) {
        return instead;
      }
    } catch (Throwable e) {
      error.addSuppressed(e);
    }
    return Answer.throwing(error);
  }

  private static boolean accepts(Driver driver, String url) {
    try {
      return driver.acceptsURL(url);
    } catch (SQLException malformed) {
      return false;
    }
  }

  private static boolean isNested() {
    return Scope.find(Connecting.class) != null;
  }

  private static boolean isUpkeep() {
    return Scope.find(Housekeeping.class) != null;
  }

  /**
   * The guards admit or refuse here. The bulkhead's slot is held until the connection is closed.
   */
  private Exit guardedCall(DatabaseTarget database, Object source, LongSupplier waitMillis) {
    GuardedCall guarded = calls.guard(database.target(), true);
    if (guarded == null) {
      return call(database, source, waitMillis);
    }
    if (!guarded.admit()) {
      return Answer.throwing(SqlFailures.noConnection(guarded.refusal()));
    }
    Slot slot = guarded.handOver();
    Exit exit =
        AdmittedWork.around(
            guarded.gate().beginAdmitted(),
            AdmittedWork.Step.CONNECT,
            SqlFailures.CONNECT,
            () -> call(database, source, waitMillis));
    if (slot == null) {
      return exit;
    }
    if (exit instanceof Answer) {
      slot.release();
      return exit;
    }
    return (returned, thrown) -> {
      if (returned instanceof Connection lent) {
        calls.heldSlots().hold(lent, slot, JdbcConnects::isClosed);
      } else {
        slot.release();
      }
      return exit.exit(returned, thrown);
    };
  }

  /** Enters the {@code close} of a connection, which may be a pool's or a driver's. */
  public @Nullable Exit closing(Object connection) {
    HeldSlots slots = calls.heldSlots();
    return slots.any() ? Exit.closing(() -> slots.release(connection)) : null;
  }

  private static boolean isClosed(Connection connection) {
    try {
      return connection.isClosed();
    } catch (SQLException | RuntimeException broken) {
      return true;
    }
  }

  private Exit call(DatabaseTarget database, Object source, LongSupplier waitMillis) {
    ClientCall call = connects.begin(database.target());
    // With its server down, what a pool does is up to the pool.
    if (call.injection() != null && !database.isServerDown(connects)) {
      Throwable error = applyFault(call, source, waitMillis.getAsLong());
      if (error != null) {
        connects.end(call, database.target(), error);
        return Answer.throwing(error);
      }
    }
    Connecting connecting = new Connecting();
    connecting.open();
    return (returned, thrown) -> {
      connecting.close();
      connects.end(call, database.target(), thrown);
      return null;
    };
  }

  /** Waits out the delay, holding no connection, and returns what to throw, if anything. */
  private static @Nullable Throwable applyFault(ClientCall call, Object source, long waitMillis) {
    IOException lost = call.awaitReply(waitMillis, 0, Thread.currentThread()::isInterrupted);
    return lost != null
        ? DriverErrors.cannotConnect(source, lost)
        : call.error(() -> DriverErrors.cannotConnect(source, WireErrors.refused()));
  }
}
