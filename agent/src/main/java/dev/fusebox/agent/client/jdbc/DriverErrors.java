package dev.fusebox.agent.client.jdbc;

import dev.fusebox.agent.client.WireErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * What a driver throws when things really go wrong: JDBC's standard types and states, which pools
 * and frameworks go by. PostgreSQL's driver uses one type of its own for everything.
 */
final class DriverErrors {
  private DriverErrors() {}

  static SQLException serverDown(Connection connection) {
    return connectionFailed(connection, WireErrors.refused());
  }

  static SQLException connectionFailed(Connection connection, Throwable cause) {
    String message = "An I/O error occurred while sending to the backend.";
    SQLException own = postgres(connection, message, "CONNECTION_FAILURE", cause);
    return own != null ? own : new SQLNonTransientConnectionException(message, "08006", cause);
  }

  static SQLException cancelled(Connection connection) {
    String message = "ERROR: canceling statement due to user request";
    SQLException own = postgres(connection, message, "QUERY_CANCELED", null);
    return own != null ? own : new SQLTimeoutException("The statement was cancelled", "57014");
  }

  private static @Nullable SQLException postgres(
      Connection connection, String message, String state, @Nullable Throwable cause) {
    if (!connection.getClass().getName().startsWith("org.postgresql.")) {
      return null;
    }
    ClassLoader driver = connection.getClass().getClassLoader();
    try {
      Class<?> states = Class.forName("org.postgresql.util.PSQLState", true, driver);
      return Class.forName("org.postgresql.util.PSQLException", true, driver)
          .asSubclass(SQLException.class)
          .getConstructor(String.class, states, Throwable.class)
          .newInstance(message, states.getField(state).get(null), cause);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
