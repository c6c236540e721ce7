package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.integrations.hook.Attachments;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that each statement was prepared with or last given for a batch, which JDBC does not
 * tell. It is noted with no fault in force too, since a pool may keep a statement for hours.
 *
 * <p>An attachment for each statement would double the hooks' cost, and burden the collector. Most
 * statements are closed before their connection prepares the next, so each connection has a place
 * for its latest, and only one that is still open when it loses that place gets an attachment.
 */
final class StatementSql {
  private static final class Latest extends WeakReference<Statement> {
    final String sql;

    Latest(Statement statement, String sql) {
      super(statement);
      this.sql = sql;
    }
  }

  private final Attachments<Connection, AtomicReference<@Nullable Latest>> latest =
      new Attachments<>();
  private final Attachments<Statement, String> earlier = new Attachments<>();

  void note(Statement statement, String sql) throws SQLException {
    Connection connection = statement.getConnection();
    if (connection == null) {
      return;
    }
    AtomicReference<@Nullable Latest> place = place(connection);
    Latest last = place.get();
    // A driver's overloads call each other, so most statements come by more than once.
    if (last != null && last.refersTo(statement) && last.sql.equals(sql)) {
      return;
    }
    last = place.getAndSet(new Latest(statement, sql));
    Statement displaced = last == null ? null : last.get();
    if (last != null && displaced != null && displaced != statement && isOpen(displaced)) {
      earlier.put(displaced, last.sql);
    }
  }

  @Nullable String of(Connection connection, Statement statement) {
    Latest last = place(connection).get();
    return last != null && last.refersTo(statement) ? last.sql : earlier.get(statement);
  }

  private AtomicReference<@Nullable Latest> place(Connection connection) {
    AtomicReference<@Nullable Latest> place = latest.get(connection);
    return place != null ? place : latest.attach(connection, new AtomicReference<>());
  }

  private static boolean isOpen(Statement statement) {
    try {
      return !statement.isClosed();
    } catch (SQLException | AbstractMethodError unsupported) {
      return true;
    }
  }
}
