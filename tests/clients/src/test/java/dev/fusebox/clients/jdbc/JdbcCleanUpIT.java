package dev.fusebox.clients.jdbc;

import static dev.fusebox.clients.Overruns.afterTheDeadline;
import static dev.fusebox.clients.Overruns.awaitEndOfGrace;
import static dev.fusebox.clients.Overruns.awaitInterrupt;
import static dev.fusebox.clients.Overruns.returnedLate;
import static dev.fusebox.clients.Overruns.timesOut;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.fusebox.Retry;
import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.clients.Agent;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After a deadline a connection goes back to its pool clean, or not at all. */
class JdbcCleanUpIT {
  private static final Database DATABASE = Database.POSTGRESQL;
  private static final String URL = DATABASE.url(DATABASE.port(), false);

  private final HikariDataSource pool = new HikariDataSource();
  private String backend;

  @BeforeAll
  static void createSchema() {
    DATABASE.directly("create role tenant; create table claims (n int)");
  }

  @BeforeEach
  void fillPool() throws SQLException {
    DATABASE.directly("delete from claims");
    pool.setJdbcUrl(URL);
    pool.setMaximumPoolSize(1);
    backend = nextBorrowerSees("pg_backend_pid()");
  }

  @AfterEach
  void closePool() {
    pool.close();
  }

  private String nextBorrowerSees(String expression) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("select " + expression)) {
      row.next();
      return row.getString(1);
    }
  }

  private static boolean run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql);
    }
  }

  /** A slow query as the tenant, and then this clean-up. */
  private Object asTenant(boolean inTransaction, String cleanUp) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      run(connection, "set role tenant");
      connection.setAutoCommit(!inTransaction);
      try {
        return run(connection, "select pg_sleep(60)");
      } finally {
        run(connection, cleanUp);
      }
    }
  }

  @Test
  void cleanUpRunsAndTheConnectionIsKept() {
    // On a stalled machine the cancel can come too late, and the connection is closed instead.
    Agent.eventually(
        () ->
            assertThatCode(
                    () -> {
                      String before = nextBorrowerSees("current_user || pg_backend_pid()");
                      timesOut(() -> asTenant(false, "reset role"));
                      assertThat(nextBorrowerSees("current_user || pg_backend_pid()"))
                          .isEqualTo(before);
                    })
                .doesNotThrowAnyException());
  }

  @ParameterizedTest
  @ValueSource(strings = {"select pg_sleep(59); reset role", "reset no_such_setting"})
  void aConnectionWhoseCleanUpHangsOrFailsIsNotLentAgain(String cleanUp) throws Exception {
    timesOut(() -> asTenant(false, cleanUp));

    assertThat(nextBorrowerSees("current_user")).isEqualTo("postgres");
  }

  @Test
  void norIsOneWhoseCleanUpFailsInTheTransactionThatWasCancelled() throws Exception {
    timesOut(() -> asTenant(true, "reset role"));

    assertThat(nextBorrowerSees("current_user")).isEqualTo("postgres");
  }

  @Test
  void norIsOneWhoseCleanUpWasUndoneWithItsRefusedCommit() throws Exception {
    timesOut(
        () -> {
          try (Connection connection = pool.getConnection()) {
            run(connection, "set role tenant");
            connection.setAutoCommit(false);
            awaitInterrupt();
            run(connection, "reset role");
            connection.commit();
            return null;
          }
        });

    assertThat(nextBorrowerSees("current_user")).isEqualTo("postgres");
  }

  @Test
  void anEmbeddedDatabasesOnlyConnectionStaysOpenThoughItsCleanUpFails() throws Exception {
    try (Connection only = DriverManager.getConnection("jdbc:h2:mem:")) {
      afterTheDeadline(
          () -> {
            run(only, "select 1");
            assertThatThrownBy(() -> run(only, "delete from missing"))
                .isInstanceOf(SQLException.class);
          });

      assertThat(only.isClosed()).isFalse();
    }
  }

  @Test
  void nothingIsInsertedOrCommittedAfterTheDeadline() throws Exception {
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      run(connection, "insert into claims values (1)");

      afterTheDeadline(
          () -> {
            run(connection, "update claims set n = 3");
            assertThatThrownBy(() -> run(connection, "commit")).isInstanceOf(SQLException.class);
            connection.setAutoCommit(true);
            assertThatThrownBy(() -> run(connection, "insert into claims values (2)"))
                .isInstanceOf(SQLException.class);
          });
    }

    assertThat(DATABASE.directly("select count(*) from claims")).isZero();
    assertThat(nextBorrowerSees("pg_backend_pid()")).isEqualTo(backend);
  }

  @Test
  void aPoolKeepsTheIdleConnectionsThatItChecksForALateBorrower() throws Exception {
    try (BasicDataSource checking = new BasicDataSource()) {
      checking.setUrl(URL);
      checking.setInitialSize(3);
      checking.setValidationQuery("select 1");
      checking.getConnection().close();

      afterTheDeadline(
          () -> {
            checking.getConnection().close();
            awaitEndOfGrace();
            assertThatThrownBy(checking::getConnection).isInstanceOf(SQLException.class);
          });

      assertThat(checking.getNumIdle()).isEqualTo(3);
    }
  }

  @Test
  void aConnectionThatIsReturnedLateGoesBackToItsPool() throws Exception {
    returnedLate(pool::getConnection);

    assertThat(nextBorrowerSees("pg_backend_pid()")).isEqualTo(backend);
  }

  @Test
  void soDoesOneFromAnyOtherPool() throws Exception {
    try (BasicDataSource other = new BasicDataSource()) {
      other.setUrl(URL);
      other.getConnection().close();

      returnedLate(other::getConnection);

      Agent.eventually(() -> assertThat(other.getNumActive()).isZero());
    }
  }

  @Timeout("50ms")
  @Retry
  private static Object retried(Callable<?> body) throws Exception {
    return body.call();
  }

  @Test
  void anAttemptThatUpdatedAfterItsDeadlineIsNotRetried() {
    DATABASE.directly("insert into claims values (0)");

    assertThatThrownBy(
            () ->
                retried(
                    () -> {
                      try (Connection connection = pool.getConnection()) {
                        awaitInterrupt();
                        run(connection, "update claims set n = n + 1");
                        throw new IllegalStateException();
                      }
                    }))
        .isInstanceOf(TimedOutException.class);

    assertThat(DATABASE.directly("select n from claims")).isEqualTo(1);
  }
}
