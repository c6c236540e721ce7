package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Attachments;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The target of each connection. It comes from the connection itself, however long ago it opened.
 */
final class Databases {
  private final ClientCalls calls;
  private final Attachments<Connection, Optional<DatabaseTarget>> targets = new Attachments<>();

  Databases(ClientCalls calls) {
    this.calls = calls;
  }

  /** Null if the connection is closed, or is being asked for its URL. */
  @Nullable DatabaseTarget of(Connection connection) {
    Optional<DatabaseTarget> known = targets.get(connection);
    if (known != null) {
      return known.orElse(null);
    }
    // A driver may run a statement to answer.
    targets.put(connection, Optional.empty());
    try {
      DatabaseTarget target = DatabaseTarget.at(url(connection), calls);
      targets.put(connection, Optional.of(target));
      return target;
    } catch (SQLException e) {
      targets.remove(connection);
      return null;
    }
  }

  static String url(Connection connection) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    String url = about == null ? null : about.getURL();
    return url == null ? "jdbc:unknown:" : url;
  }
}
