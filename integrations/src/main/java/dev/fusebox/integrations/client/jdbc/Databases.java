package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.core.target.Target;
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
  private final Attachments<Connection, Optional<Target>> targets = new Attachments<>();

  Databases(ClientCalls calls) {
    this.calls = calls;
  }

  /** Null if the connection is closed, or is being asked for its URL. */
  @Nullable Target of(Connection connection) {
    Optional<Target> known = targets.get(connection);
    if (known != null) {
      return known.orElse(null);
    }
    // A driver may run a statement to answer.
    targets.put(connection, Optional.empty());
    try {
      DatabaseMetaData about = connection.getMetaData();
      String url = about == null ? null : about.getURL();
      Target target = calls.target(DatabaseName.of(url == null ? "jdbc:unknown:" : url));
      targets.put(connection, Optional.of(target));
      return target;
    } catch (SQLException e) {
      targets.remove(connection);
      return null;
    }
  }
}
