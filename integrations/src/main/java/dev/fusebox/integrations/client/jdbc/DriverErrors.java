package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.integrations.client.WireErrors;
import java.lang.reflect.Constructor;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;

/**
 * What each driver throws when things really go wrong. Pools, frameworks and applications go by the
 * type and the SQL state, so a fault must give the same ones.
 */
enum DriverErrors {
  POSTGRESQL("org.postgresql.") {
    @Override
    SQLException lost(ClassLoader driver, Throwable cause) throws ReflectiveOperationException {
      String message = "An I/O error occurred while sending to the backend.";
      return make(
          driver, "util.PSQLException", message, state(driver, "CONNECTION_FAILURE"), cause);
    }

    @Override
    SQLException unreachable(ClassLoader driver, Throwable cause)
        throws ReflectiveOperationException {
      Object state = state(driver, "CONNECTION_UNABLE_TO_CONNECT");
      return make(driver, "util.PSQLException", "The connection attempt failed.", state, cause);
    }

    @Override
    SQLException cancelled(ClassLoader driver) throws ReflectiveOperationException {
      String message = "ERROR: canceling statement due to user request";
      return make(driver, "util.PSQLException", message, state(driver, "QUERY_CANCELED"));
    }

    private Object state(ClassLoader driver, String name) throws ReflectiveOperationException {
      return type(driver, "util.PSQLState").getField(name).get(null);
    }
  },

  CONNECTOR_J("com.mysql.cj.jdbc.") {
    @Override
    SQLException lost(ClassLoader driver, Throwable cause) throws ReflectiveOperationException {
      return make(
          driver, "exceptions.CommunicationsException", "Communications link failure", cause);
    }

    @Override
    SQLException cancelled(ClassLoader driver) throws ReflectiveOperationException {
      return make(driver, "exceptions.MySQLQueryInterruptedException", INTERRUPTED, "70100", 1317);
    }

    @Override
    SQLException timedOut(ClassLoader driver) throws ReflectiveOperationException {
      return make(driver, "exceptions.MySQLTimeoutException");
    }
  },

  CONNECTOR_J_5("com.mysql.jdbc.") {
    @Override
    SQLException lost(ClassLoader driver, Throwable cause) throws ReflectiveOperationException {
      Class<?> connection = type(driver, "MySQLConnection");
      return type(driver, "exceptions.jdbc4.CommunicationsException")
          .asSubclass(SQLException.class)
          .getConstructor(connection, long.class, long.class, Exception.class)
          .newInstance(null, 0L, 0L, cause);
    }

    @Override
    SQLException cancelled(ClassLoader driver) throws ReflectiveOperationException {
      return make(driver, "exceptions.MySQLStatementCancelledException");
    }

    @Override
    SQLException timedOut(ClassLoader driver) throws ReflectiveOperationException {
      return make(driver, "exceptions.MySQLTimeoutException");
    }
  },

  MARIADB("org.mariadb.jdbc.") {
    @Override
    SQLException lost(ClassLoader driver, Throwable cause) {
      return new SQLNonTransientConnectionException("Socket error", "08000", -1, cause);
    }

    @Override
    SQLException cancelled(ClassLoader driver) {
      return new SQLTimeoutException(INTERRUPTED, "70100", 1317);
    }

    @Override
    SQLException timedOut(ClassLoader driver) {
      return new SQLTimeoutException(INTERRUPTED + " (max_statement_time exceeded)", "70100", 1969);
    }
  },

  /** Any other driver gets JDBC's standard types and states. */
  STANDARD("") {
    @Override
    SQLException unreachable(ClassLoader driver, Throwable cause) {
      return new SQLTransientConnectionException("Connection is not available", "08001", cause);
    }
  };

  private interface Maker {
    SQLException make(DriverErrors errors, ClassLoader driver) throws ReflectiveOperationException;
  }

  private static final String INTERRUPTED = "Query execution was interrupted";

  private final String prefix;

  DriverErrors(String prefix) {
    this.prefix = prefix;
  }

  /** The error for a lost connection. The source is a statement or connection of the driver. */
  static SQLException connectionFailed(Object source, Throwable cause) {
    return of(source, (errors, driver) -> errors.lost(driver, cause));
  }

  /** The error of a driver or a data source that cannot give a connection. */
  static SQLException cannotConnect(Object source, Throwable cause) {
    return of(source, (errors, driver) -> errors.unreachable(driver, cause));
  }

  /** The error for a server that cannot be reached. Some drivers wrap that of a batch. */
  static SQLException serverDown(Object source, boolean batch) {
    return of(
        source,
        (errors, driver) -> {
          SQLException lost = errors.lost(driver, WireErrors.refused());
          return batch && (errors == POSTGRESQL || errors == MARIADB)
              ? new BatchUpdateException(
                  lost.getMessage(), lost.getSQLState(), lost.getErrorCode(), new int[0], lost)
              : lost;
        });
  }

  /** The error after {@code Statement.cancel}. */
  static SQLException statementCancelled(Object source) {
    return of(source, DriverErrors::cancelled);
  }

  /** The error of a statement that outlasts {@code setQueryTimeout}. */
  static SQLException queryTimedOut(Object source) {
    return of(source, DriverErrors::timedOut);
  }

  private static SQLException of(Object source, Maker maker) {
    for (DriverErrors errors : values()) {
      try {
        if (source.getClass().getName().startsWith(errors.prefix)) {
          return maker.make(errors, source.getClass().getClassLoader());
        }
      } catch (ReflectiveOperationException otherVersion) {
        // The standard error comes last, and fits every driver.
      }
    }
    throw new AssertionError("The standard errors need no reflection");
  }

  SQLException lost(ClassLoader driver, Throwable cause) throws ReflectiveOperationException {
    return new SQLNonTransientConnectionException("The connection failed", "08006", cause);
  }

  SQLException unreachable(ClassLoader driver, Throwable cause)
      throws ReflectiveOperationException {
    return lost(driver, cause);
  }

  SQLException cancelled(ClassLoader driver) throws ReflectiveOperationException {
    return new SQLTimeoutException("The statement was cancelled", "57014");
  }

  SQLException timedOut(ClassLoader driver) throws ReflectiveOperationException {
    return cancelled(driver);
  }

  final Class<?> type(ClassLoader driver, String name) throws ClassNotFoundException {
    return Class.forName(prefix + name, true, driver);
  }

  /** Calls the constructor of one of the driver's exceptions that takes these arguments. */
  final SQLException make(ClassLoader driver, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (Constructor<?> constructor : type(driver, name).getConstructors()) {
      try {
        return (SQLException) constructor.newInstance(arguments);
      } catch (IllegalArgumentException otherParameters) {
        // Try the next.
      }
    }
    throw new NoSuchMethodException(prefix + name);
  }
}
