package dev.fusebox.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.fusebox.TimedOutException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL's driver under HikariCP. */
class HikariIT implements DataStoreSuite, DeadlineSuite {
  static final class Pooled extends PostgresSubject {
    private final HikariDataSource pool = new HikariDataSource();
    private final Duration timeout;

    Pooled(boolean tls, Duration timeout) throws IOException {
      super(tls);
      this.timeout = timeout;
      pool.setJdbcUrl(url);
      pool.setMaximumPoolSize(1);
    }

    @Override
    public String call() throws SQLException {
      try (Connection connection = pool.getConnection()) {
        return visit(connection, timeout);
      }
    }

    @Override
    void closeClient() {
      pool.close();
    }
  }

  @Override
  public Pooled open(boolean tls, Duration timeout) throws IOException {
    return new Pooled(tls, timeout);
  }

  /** A fault fails statements. It does not keep a pool from making or checking a connection. */
  @Override
  public boolean covers(Scenario scenario) {
    return DataStoreSuite.super.covers(scenario) && scenario.trouble() != Trouble.DOWN;
  }

  @ParameterizedTest(name = "TLS: {0}")
  @ValueSource(booleans = {false, true})
  void aTimeoutCancelsTheQueryAndTheRollbackGetsThrough(boolean tls) throws Exception {
    try (Pooled subject = open(tls, PATIENT)) {
      String table = "orders_" + subject.counter;
      PostgresSubject.directly("create table " + table + " (n int)");
      // On a stalled machine the cancel can miss its grace, and the connection is closed instead.
      Agent.eventually(
          () ->
              assertThat(timeOutInATransaction(subject, table))
                  .containsExactly("57014", "rolled back"));

      assertThat(subject.call()).isEqualTo("fine");
      assertThat(PostgresSubject.directly("select count(*) from " + table)).isZero();
    }
  }

  private static List<String> timeOutInATransaction(Pooled subject, String table) {
    List<String> seen = new ArrayList<>();
    assertThatThrownBy(
            () -> {
              subject.call();
              Guarded.call(
                  () -> {
                    try (Connection connection = subject.pool.getConnection();
                        Statement statement = connection.createStatement()) {
                      connection.setAutoCommit(false);
                      try {
                        statement.execute("insert into " + table + " values (1)");
                        statement.execute("select pg_sleep(60)");
                      } catch (SQLException e) {
                        seen.add(e.getSQLState());
                        connection.rollback();
                        seen.add("rolled back");
                      }
                    }
                    return null;
                  });
            })
        .isInstanceOf(TimedOutException.class);
    return seen;
  }

  @Test
  void aTimedOutInsertStopsOnTheServerAndDoesNotCommit() throws Exception {
    try (Pooled subject = open(false, PATIENT);
        Connection connection = subject.pool.getConnection();
        Statement statement = connection.createStatement()) {
      PostgresSubject.directly("create table late (n int)");

      assertThatThrownBy(
              () ->
                  Guarded.call(
                      () -> statement.execute("insert into late select 1 from pg_sleep(60)")))
          .isInstanceOf(TimedOutException.class);

      String running =
          "select count(*) from pg_stat_activity where state = 'active' and query like 'insert into late%'";
      Agent.eventually(() -> assertThat(PostgresSubject.directly(running)).isZero());
      assertThat(PostgresSubject.directly("select count(*) from late")).isZero();
    }
  }

  @Test
  void aBodyThatRunsOnPastItsTimeoutCannotCommit() throws Exception {
    try (Pooled subject = open(false, PATIENT)) {
      PostgresSubject.directly("create table overdue (n int)");
      try (Connection connection = subject.pool.getConnection();
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(false);
        statement.execute("insert into overdue values (1)");
        assertThatThrownBy(
                () ->
                    Guarded.call(
                        () -> {
                          assertThatThrownBy(() -> Thread.sleep(60_000))
                              .isInstanceOf(InterruptedException.class);
                          connection.commit();
                          return null;
                        }))
            .isInstanceOf(TimedOutException.class);
        connection.setAutoCommit(true);
      }

      assertThat(PostgresSubject.directly("select count(*) from overdue")).isZero();
    }
  }
}
