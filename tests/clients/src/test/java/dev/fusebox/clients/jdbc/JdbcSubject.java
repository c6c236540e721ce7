package dev.fusebox.clients.jdbc;

import dev.fusebox.clients.RelayedSubject;
import dev.fusebox.clients.Scenario;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;

/** A client of a database that the tests share. A sequence counts its requests. */
final class JdbcSubject extends RelayedSubject {
  final DataSource source;

  private final Database database;
  private final Duration timeout;

  JdbcSubject(Database database, Pool pool, boolean tls, Duration timeout) throws IOException {
    super(database.port());
    this.database = database;
    this.timeout = timeout;
    source = pool.open(database.url(relay.port(), tls));
    if (timeout.equals(Scenario.OUTAGE_WAIT)) {
      Pool.limitWait(source, timeout);
    }
    database.createCounter(counter);
  }

  /** Makes this subject's own table, which has one number in each row, and returns its name. */
  String createTable() {
    database.directly("create table rows_" + counter + " (n int)");
    return "rows_" + counter;
  }

  /** The rows that have been committed to this subject's table. */
  int rows() {
    return database.directly("select count(*) from rows_" + counter);
  }

  @Override
  public String call() throws SQLException {
    try (Connection connection = source.getConnection()) {
      connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
      try (PreparedStatement query =
          connection.prepareStatement("select ?, " + database.increment(counter))) {
        query.setString(1, "fine");
        try (ResultSet row = query.executeQuery()) {
          row.next();
          return row.getString(1);
        }
      }
    }
  }

  @Override
  public String target() {
    return database.target(relay.port());
  }

  @Override
  public int received() {
    return database.count(counter);
  }

  @Override
  public void closeClient() throws Exception {
    ((AutoCloseable) source).close();
  }
}
