package dev.fusebox.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** PostgreSQL's driver with no pool. */
class PostgresIT implements DataStoreSuite {
  /** Keeps one connection, and makes another when that one has closed. */
  static final class Unpooled extends PostgresSubject {
    private final Duration timeout;
    private Connection connection;

    Unpooled(boolean tls, Duration timeout) throws IOException {
      super(tls);
      this.timeout = timeout;
    }

    synchronized Connection connection() throws SQLException {
      if (connection == null || connection.isClosed()) {
        connection = DriverManager.getConnection(url);
      }
      return connection;
    }

    @Override
    public String call() throws SQLException {
      return visit(connection(), timeout);
    }

    @Override
    synchronized void closeClient() throws SQLException {
      if (connection != null) {
        connection.close();
      }
    }
  }

  @Override
  public Unpooled open(boolean tls, Duration timeout) throws IOException {
    return new Unpooled(tls, timeout);
  }

  @Test
  void aFaultCanBeHeldToAVerb() throws Exception {
    try (Unpooled subject = open(false, PATIENT);
        PreparedStatement insert =
            subject.connection().prepareStatement("insert into verbs values (1)")) {
      PostgresSubject.directly("create table verbs (n int)");
      FaultBuilder fault = FaultSpec.on(subject.target()).naturalError().verb("insert");
      insert.addBatch();

      assertThat(Agent.under(fault, subject::call)).isEqualTo("fine");
      assertThatThrownBy(() -> Agent.under(fault, insert::executeBatch))
          .isInstanceOf(SQLException.class);
      assertThat(PostgresSubject.directly("select count(*) from verbs")).isZero();
      assertThat(Agent.targets("tcp:*:" + subject.relay.port())).isEmpty();
    }
  }

  @Test
  void aDelayPastTheQueryTimeoutFailsAsASlowQueryDoesAndChangesNothing() throws Exception {
    try (Unpooled subject = open(false, PATIENT);
        Statement statement = subject.connection().createStatement()) {
      PostgresSubject.directly("create table slow (n int)");
      statement.setQueryTimeout(1);
      SQLException real =
          catchThrowableOfType(
              SQLException.class,
              () -> statement.execute("insert into slow select 1 from pg_sleep(60)"));
      SQLException injected =
          catchThrowableOfType(
              SQLException.class,
              () ->
                  Agent.under(
                      FaultSpec.on(subject.target()).delay(Duration.ofSeconds(60)),
                      () -> statement.execute("insert into slow values (1)")));

      assertThat(injected.getClass()).isEqualTo(real.getClass());
      assertThat(injected.getSQLState()).isEqualTo(real.getSQLState());
      assertThat(PostgresSubject.directly("select count(*) from slow")).isZero();
      assertThat(subject.call()).isEqualTo("fine");
    }
  }

  @Test
  void cancellingAQueryEndsItsInjectedHang() throws Exception {
    try (Unpooled subject = open(false, PATIENT);
        Statement statement = subject.connection().createStatement()) {
      Agent.Lease hang = Agent.inject(FaultSpec.on(subject.target()).hang(true));
      try (hang) {
        Future<Boolean> query =
            THREADS.submit(() -> statement.execute("select nextval('" + subject.counter + "')"));
        Agent.eventually(() -> assertThat(subject.received()).isEqualTo(1));
        statement.cancel();

        assertThat(catchThrowableOfType(SQLException.class, () -> Futures.get(query)).getSQLState())
            .isEqualTo("57014");
      }
    }
  }

  @Test
  void aCommitThatAFaultFailedIsNeverCommittedLater() throws Exception {
    try (Unpooled subject = open(false, PATIENT);
        Statement statement = subject.connection().createStatement()) {
      PostgresSubject.directly("create table lost (n int)");
      Connection connection = subject.connection();
      connection.setAutoCommit(false);
      statement.execute("insert into lost values (1)");
      Agent.Lease fault =
          Agent.inject(FaultSpec.on(subject.target()).naturalError().verb("COMMIT"));
      try (fault) {
        assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
      }
      connection.setAutoCommit(true);

      assertThat(PostgresSubject.directly("select count(*) from lost")).isZero();
    }
  }
}
