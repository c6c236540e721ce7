package dev.fusebox.clients.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fusebox.TimedOutException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DataStoreSuite;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.Scenario;
import dev.fusebox.clients.Trouble;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A JDBC driver, alone or under a pool. scripts/matrix-jdbc runs the other pairs and versions. */
@ParameterizedClass(name = "{0}/{1}")
@MethodSource("pairs")
public class JdbcIT implements DataStoreSuite, DeadlineSuite {
  private final Database database;
  private final Pool pool;
  private final List<Throwable> failures = new ArrayList<>();

  public JdbcIT(Database database, Pool pool) {
    this.database = database;
    this.pool = pool;
  }

  static Stream<Arguments> pairs() {
    String pairs = System.getProperty("jdbc.pairs", "POSTGRESQL/NONE,MYSQL/DRUID,MARIADB/HIKARI");
    return Stream.of(pairs.split(","))
        .map(pair -> pair.split("/"))
        .map(pair -> arguments(Database.valueOf(pair[0]), Pool.valueOf(pair[1])));
  }

  @Override
  public JdbcSubject open(boolean tls, Duration timeout) throws IOException {
    return new JdbcSubject(database, pool, tls, timeout);
  }

  /** An error fails statements. It does not keep a pool from making or checking a connection. */
  @Override
  public boolean covers(Scenario scenario) {
    return DataStoreSuite.super.covers(scenario)
        && (pool == Pool.NONE || scenario.trouble() != Trouble.DOWN);
  }

  /** Each call also gets a connection: from a pool every time, and else only the first. */
  @Override
  public void assertCounts(List<TargetStats> targets) {
    long connects = pool == Pool.NONE ? 1 : 3;
    assertThat(targets).hasSize(1);
    TargetStats target = targets.get(0);
    assertThat(List.of(target.outcomes().ok(), target.outcomes().failed(), target.injected()))
        .containsExactly(2 + connects, 1L, 1L);
    assertThat(List.of(target.attempts(), target.sent())).containsExactly(3 + connects, 2L);
  }

  /** Druid wraps every unchecked exception of a driver. */
  @Override
  public void assertNamedError(Throwable thrown) {
    DataStoreSuite.super.assertNamedError(pool == Pool.DRUID ? thrown.getCause() : thrown);
  }

  @Test
  void aFaultCanBeHeldToAVerb() throws Exception {
    try (JdbcSubject subject = open(false, PATIENT)) {
      String table = subject.createTable();
      FaultBuilder fault = FaultSpec.on(subject.target()).naturalError().verb("insert");
      assertThat(Agent.under(fault, subject::call)).isEqualTo("fine");

      try (Connection connection = subject.source.getConnection()) {
        PreparedStatement insert =
            connection.prepareStatement("insert into " + table + " values (1)");
        insert.addBatch();
        assertThatThrownBy(() -> Agent.under(fault, insert::executeBatch))
            .isInstanceOf(SQLException.class);
      }
      assertThat(subject.rows()).isZero();
      assertThat(Agent.targets("tcp:*:" + subject.relay.port())).isEmpty();
    }
  }

  @Test
  void aCommitThatAFaultFailedIsNeverCommittedLater() throws Exception {
    try (JdbcSubject subject = open(false, PATIENT)) {
      String table = subject.createTable();
      try (Connection connection = subject.source.getConnection()) {
        connection.setAutoCommit(false);
        connection.createStatement().execute("insert into " + table + " values (1)");
        Agent.Lease fault =
            Agent.inject(FaultSpec.on(subject.target()).naturalError().verb("COMMIT"));
        try (fault) {
          assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
        }
      }
      try (Connection next = subject.source.getConnection()) {
        next.setAutoCommit(true);
      }

      assertThat(subject.rows()).isZero();
    }
  }

  @ParameterizedTest(name = "TLS: {0}")
  @ValueSource(booleans = {false, true})
  void aTimeoutInsideATransactionRollsItBackAndKeepsTheConnection(boolean tls) throws Exception {
    try (JdbcSubject subject = open(tls, PATIENT)) {
      String table = subject.createTable();
      assertTimesOutCleanly(
          subject,
          () ->
              inTransaction(
                  subject,
                  table,
                  () -> Guarded.call(() -> run(subject, database.slowInsert(table)))));
    }
  }

  @Test
  void soDoesATimeoutAroundATransaction() throws Exception {
    try (JdbcSubject subject = open(false, PATIENT)) {
      String table = subject.createTable();
      assertTimesOutCleanly(
          subject,
          () ->
              Guarded.call(
                  () ->
                      inTransaction(
                          subject, table, () -> run(subject, database.slowInsert(table)))));
    }
  }

  @Test
  void soDoesATimeoutThatEndsAnInjectedHang() throws Exception {
    try (JdbcSubject subject = open(false, PATIENT)) {
      String table = subject.createTable();
      FaultBuilder hang = FaultSpec.on(subject.target()).hang(true).verb("SELECT");
      assertTimesOutCleanly(
          subject,
          () ->
              Agent.under(
                  hang,
                  () ->
                      inTransaction(
                          subject, table, () -> Guarded.call(() -> run(subject, "select 1")))));
    }
  }

  private void assertTimesOutCleanly(JdbcSubject subject, Callable<?> work) {
    JdbcTemplate jdbc = new JdbcTemplate(subject.source);
    // On a stalled machine the cancel can miss its grace, and the connection is closed instead.
    Agent.eventually(
        () -> {
          Long session = jdbc.queryForObject(database.sessionId(), Long.class);
          failures.clear();

          assertThatThrownBy(work::call).isInstanceOf(TimedOutException.class);

          assertThat(jdbc.queryForObject(database.sessionId(), Long.class)).isEqualTo(session);
          assertThat(failures)
              .as("HikariCP 4 and 5 close the connection on this type")
              .isNotEmpty()
              .noneMatch(SQLTimeoutException.class::isInstance);
        });
    assertThat(subject.rows()).isZero();
  }

  /** Inserts a row and then does the work, in one of Spring's transactions. */
  private Object inTransaction(JdbcSubject subject, String table, Callable<?> work) {
    return new TransactionTemplate(new DataSourceTransactionManager(subject.source))
        .execute(
            transaction -> {
              try {
                run(subject, "insert into " + table + " values (1)");
                return work.call();
              } catch (Exception e) {
                throw e instanceof RuntimeException same ? same : new IllegalStateException(e);
              }
            });
  }

  private Object run(JdbcSubject subject, String sql) {
    try {
      new JdbcTemplate(subject.source).execute(sql);
      return null;
    } catch (DataAccessException e) {
      failures.add(e.getCause());
      throw e;
    }
  }

  @Test
  void aTimedOutInsertStopsOnTheServerAndDoesNotCommit() throws Exception {
    try (JdbcSubject subject = open(false, PATIENT);
        Connection connection = subject.source.getConnection();
        Statement statement = connection.createStatement()) {
      String insert = database.slowInsert(subject.createTable());

      assertThatThrownBy(() -> Guarded.call(() -> statement.execute(insert)))
          .isInstanceOf(TimedOutException.class);

      Agent.eventually(() -> assertThat(database.running(insert)).isZero());
      assertThat(subject.rows()).isZero();
    }
  }

  @Test
  void aBodyThatRunsOnPastItsTimeoutCannotCommit() throws Exception {
    try (JdbcSubject subject = open(false, PATIENT)) {
      String table = subject.createTable();
      try (Connection connection = subject.source.getConnection();
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(false);
        statement.execute("insert into " + table + " values (1)");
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

      assertThat(subject.rows()).isZero();
    }
  }
}
