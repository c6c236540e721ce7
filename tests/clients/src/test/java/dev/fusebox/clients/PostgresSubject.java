package dev.fusebox.clients;

import dev.fusebox.harness.PostgresServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** A client of the one PostgreSQL that the tests share. A sequence counts its requests. */
abstract class PostgresSubject extends RelayedSubject {
  static final PostgresServer SERVER = PostgresServer.start();

  private static Connection direct;

  final String url;

  PostgresSubject(boolean tls) throws IOException {
    super(SERVER.port());
    url = SERVER.jdbcUrl(tls).replace(":" + SERVER.port(), ":" + relay.port());
    directly("create sequence " + counter);
  }

  /** Runs a statement past every relay. Returns its first number, or 0 if it has no result. */
  static synchronized int directly(String sql) {
    try {
      if (direct == null) {
        direct = DriverManager.getConnection(SERVER.jdbcUrl(false));
      }
      try (Statement statement = direct.createStatement()) {
        return statement.execute(sql) && statement.getResultSet().next()
            ? statement.getResultSet().getInt(1)
            : 0;
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  String visit(Connection connection, Duration timeout) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
    try (PreparedStatement query = connection.prepareStatement("select 'fine', nextval(?)")) {
      query.setString(1, counter);
      try (ResultSet row = query.executeQuery()) {
        row.next();
        return row.getString(1);
      }
    }
  }

  @Override
  public String target() {
    return "jdbc:127.0.0.1:" + relay.port() + "/postgres";
  }

  @Override
  public int received() {
    return directly("select last_value from " + counter + " where is_called");
  }
}
