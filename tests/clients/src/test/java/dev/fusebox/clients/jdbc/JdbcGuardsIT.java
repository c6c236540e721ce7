package dev.fusebox.clients.jdbc;

import static dev.fusebox.clients.FidelitySuite.PATIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.CircuitOpenException;
import dev.fusebox.TimedOutException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.GuardsSuite;
import dev.fusebox.clients.Trouble;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** A database's guards admit when a connection is borrowed, and never get in a borrower's way. */
class JdbcGuardsIT implements GuardsSuite {
  @Override
  public JdbcSubject open(boolean tls, Duration timeout) throws IOException {
    return new JdbcSubject(Database.POSTGRESQL, Pool.HIKARI, tls, timeout);
  }

  @Override
  public Class<? extends Exception> refusal() {
    return SQLTransientConnectionException.class;
  }

  @Override
  public Class<? extends Exception> timeout() {
    return SQLException.class;
  }

  private static TargetStats stats(JdbcSubject subject) {
    return Agent.targets(subject.target()).get(0);
  }

  @Test
  void aBorrowerFinishesItsTransactionThoughTheBreakerOpensAndTheLimitIsSpent() throws Exception {
    try (JdbcSubject subject = open(false, PATIENT);
        var unused =
            Agent.guard(
                subject.target(),
                "rateLimited.value=1/h",
                "circuitBreaker.minCalls=1",
                "circuitBreaker.openFor=1h")) {
      String insert = "insert into " + subject.createTable() + " values (1)";
      try (Connection connection = subject.source.getConnection();
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(false);
        var failure = FaultSpec.on(subject.target()).error(SQLException.class.getName());
        assertThatThrownBy(() -> Agent.under(failure, () -> statement.execute(insert)))
            .isInstanceOf(SQLException.class);
        assertThat(stats(subject).breaker().state()).isEqualTo(BreakerState.OPEN);

        statement.execute(insert);
        connection.commit();
      }

      assertThat(subject.rows()).isOne();
    }
  }

  @Test
  void theBreakerOpensOnAServerThatIsStoppedAndNotOnBadSql() throws Exception {
    try (JdbcSubject subject = open(false, PATIENT);
        var unused =
            Agent.guard(
                subject.target(), "circuitBreaker.minCalls=2", "circuitBreaker.openFor=1h")) {
      for (int i = 0; i < 3; i++) {
        assertThatThrownBy(() -> new JdbcTemplate(subject.source).execute("nonsense"))
            .hasMessageContaining("bad SQL grammar");
      }
      try (var timeout = Agent.guard(subject.target(), "timeout.value=50ms")) {
        subject.misbehave(Trouble.DOWN);

        Agent.eventually(() -> assertRefused(subject, CircuitOpenException.class));
      }
    }
  }

  @Test
  void aTimeoutEndsTheWaitForThePool() throws Exception {
    try (JdbcSubject subject = open(false, PATIENT);
        Connection onlyOne = subject.source.getConnection();
        var unused = Agent.guard(subject.target(), "timeout.value=50ms")) {
      assertThatThrownBy(subject::call)
          .isInstanceOf(SQLTransientConnectionException.class)
          .hasCauseInstanceOf(TimedOutException.class);
      assertThat(Thread.interrupted()).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTimeoutCancelsTheStatementAndKeepsTheConnection(Database database) throws Exception {
    try (JdbcSubject subject = new JdbcSubject(database, Pool.HIKARI, false, PATIENT)) {
      JdbcTemplate jdbc = new JdbcTemplate(subject.source);
      String slow = database.slowInsert(subject.createTable());
      subject.call();
      try (var unused = Agent.guard(subject.target(), "timeout.value=150ms")) {
        // On a stalled machine the cancel can miss its grace, and the connection is closed instead.
        Agent.eventually(
            () -> {
              Object before = sessionOrFailure(jdbc, database);
              assertThat(catchThrowable(() -> jdbc.execute(slow)).getCause())
                  .isInstanceOf(SQLException.class)
                  .hasCauseInstanceOf(TimedOutException.class);
              assertThat(sessionOrFailure(jdbc, database)).isEqualTo(before);
            });
      }
      assertThat(subject.rows()).isZero();
    }
  }

  private static Object sessionOrFailure(JdbcTemplate jdbc, Database database) {
    try {
      return jdbc.queryForObject(database.sessionId(), Long.class);
    } catch (RuntimeException timedOut) {
      return timedOut;
    }
  }

  @Test
  void aConnectionThatEndsUnseenGivesItsSlotBack() throws Exception {
    try (JdbcSubject subject = new JdbcSubject(Database.POSTGRESQL, Pool.NONE, false, PATIENT);
        var unused = Agent.guard(subject.target(), "bulkhead.value=1")) {
      Connection connection = subject.source.getConnection();
      assertThat(stats(subject).bulkhead().inUse()).isOne();

      connection.abort(Runnable::run);

      Agent.eventually(() -> assertThat(stats(subject).bulkhead().inUse()).isZero());
    }
  }
}
