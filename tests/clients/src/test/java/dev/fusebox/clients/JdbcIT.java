package dev.fusebox.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fusebox.TimedOutException;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A JDBC driver, alone or under a pool. scripts/matrix-jdbc runs the other pairs and versions. */
@ParameterizedClass(name = "{0}/{1}")
@MethodSource("pairs")
class JdbcIT implements DataStoreSuite, DeadlineSuite {
  private final Database database;
  private final Pool pool;

  JdbcIT(Database database, Pool pool) {
    this.database = database;
    this.pool = pool;
  }

  static Stream<Arguments> pairs() {
    String pairs = System.getProperty("jdbc.pairs", "POSTGRESQL/HIKARI,MARIADB/NONE");
    return Stream.of(pairs.split(","))
        .map(pair -> pair.split("/"))
        .map(pair -> arguments(Database.valueOf(pair[0]), Pool.valueOf(pair[1])));
  }

  @Override
  public JdbcSubject open(boolean tls, Duration timeout) throws IOException {
    return new JdbcSubject(database, pool, tls, timeout);
  }

  /** A fault fails statements. It does not keep a pool from making or checking a connection. */
  @Override
  public boolean covers(Scenario scenario) {
    return DataStoreSuite.super.covers(scenario)
        && (pool == Pool.NONE || scenario.trouble() != Trouble.DOWN);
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
  void aTimeoutCancelsTheQueryAndTheRollbackGetsThrough(boolean tls) throws Exception {
    try (JdbcSubject subject = open(tls, PATIENT)) {
      String table = subject.createTable();
      // On a stalled machine the cancel can miss its grace, and the connection is closed instead.
      Agent.eventually(
          () ->
              assertThat(timeOutInATransaction(subject, table))
                  .containsExactly("cancelled", "rolled back"));

      assertThat(subject.call()).isEqualTo("fine");
      assertThat(subject.rows()).isZero();
    }
  }

  private List<String> timeOutInATransaction(JdbcSubject subject, String table) {
    List<String> seen = new ArrayList<>();
    assertThatThrownBy(
            () -> {
              subject.call();
              Guarded.call(
                  () -> {
                    try (Connection connection = subject.source.getConnection();
                        Statement statement = connection.createStatement()) {
                      connection.setAutoCommit(false);
                      try {
                        statement.execute("insert into " + table + " values (1)");
                        statement.execute(database.slowInsert(table));
                      } catch (SQLException e) {
                        seen.add(connection.isClosed() ? "closed by " + e : "cancelled");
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
