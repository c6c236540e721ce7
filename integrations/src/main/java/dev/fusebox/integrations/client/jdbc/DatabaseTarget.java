package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.SocketLink;
import java.sql.Connection;

/**
 * The database behind one connection or data source.
 *
 * @param embedded whether it runs in this JVM, where closing its last connection can drop its data
 */
record DatabaseTarget(Target target, boolean embedded, SocketLink socket) {
  static DatabaseTarget at(String url, ClientCalls calls) {
    Target target = calls.target(DatabaseName.of(url));
    return new DatabaseTarget(target, DatabaseName.isEmbedded(url), new SocketLink(target));
  }

  /** Whether a fault has stopped its server. An embedded database has none. */
  boolean isServerDown(ConnectCalls connects) {
    return !embedded && connects.isDown(target);
  }

  /** Closes a connection that a fault reports as lost, so that the server ends its session. */
  void lose(Connection connection) {
    if (!embedded) {
      socket.cut();
      Sessions.close(connection);
    }
  }
}
