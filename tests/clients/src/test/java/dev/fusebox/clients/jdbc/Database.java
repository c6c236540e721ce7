package dev.fusebox.clients.jdbc;

import dev.fusebox.harness.MariaDbServer;
import dev.fusebox.harness.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** A JDBC driver, its dialect, and the one server that the tests share for it. */
@SuppressWarnings("ImmutableEnumChecker") // Each starts its server once, under its own lock.
public enum Database {
  POSTGRESQL(
      "jdbc:postgresql://127.0.0.1:%d/postgres?user=postgres",
      "&sslmode=disable", "&sslmode=require"),
  /** Connector/J. Version 5.1 needs to be told of TLS 1.2. */
  MYSQL(
      "jdbc:mysql://127.0.0.1:%d/test?user=root",
      "&useSSL=false",
      "&useSSL=true&requireSSL=true&verifyServerCertificate=false&enabledTLSProtocols=TLSv1.2"),
  MARIADB("jdbc:mariadb://127.0.0.1:%d/test?user=root", "&sslMode=disable", "&sslMode=trust");

  private final String address;
  private final String plain;
  private final String secure;
  private int port;
  private Connection direct;

  Database(String address, String plain, String secure) {
    this.address = address;
    this.plain = plain;
    this.secure = secure;
  }

  /** The port of the server, which starts when it is first needed. */
  synchronized int port() {
    if (port == 0) {
      port =
          switch (this) {
            case POSTGRESQL -> PostgresServer.start().port();
            // Connector/J takes MariaDB for MySQL 5.5, and leaves out what it does for a later one.
            case MYSQL -> MariaDbServer.start("--version=5.7.19").port();
            case MARIADB -> MariaDbServer.start().port();
          };
    }
    return port;
  }

  String url(int port, boolean tls) {
    return address.formatted(port) + (tls ? secure : plain);
  }

  String target(int port) {
    return "jdbc:127.0.0.1:" + port + (this == POSTGRESQL ? "/postgres" : "/test");
  }

  /** Runs a statement past every relay. Returns its first number, or 0 if it has no result. */
  synchronized int directly(String sql) {
    try {
      if (direct == null) {
        direct = DriverManager.getConnection(url(port(), false));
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

  /** Makes a sequence, which counts at once and whatever becomes of the transaction. */
  void createCounter(String name) {
    directly("create sequence " + name + (this == POSTGRESQL ? "" : " nocache engine=MyISAM"));
  }

  /** An expression that adds one to a counter. */
  String increment(String counter) {
    return (this == POSTGRESQL ? "nextval('%s')" : "nextval(%s)").formatted(counter);
  }

  int count(String counter) {
    return directly(
        this == POSTGRESQL
            ? "select last_value from " + counter + " where is_called"
            : "select next_not_cached_value - 1 from " + counter);
  }

  /** An insert into a table of one number, which takes a minute. */
  String slowInsert(String table) {
    return "insert into "
        + table
        + (this == POSTGRESQL ? " select 1 from pg_sleep(60)" : " select sleep(60)");
  }

  /** A query for the number that the server has given to a connection. */
  String sessionId() {
    return this == POSTGRESQL ? "select pg_backend_pid()" : "select connection_id()";
  }

  /** How many statements that start with this text the server is running. */
  int running(String start) {
    String statements =
        this == POSTGRESQL
            ? "pg_stat_activity where state = 'active' and query"
            : "information_schema.processlist where info";
    return directly("select count(*) from " + statements + " like '" + start + "%'");
  }
}
