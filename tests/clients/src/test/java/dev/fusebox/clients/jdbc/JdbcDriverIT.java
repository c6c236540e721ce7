package dev.fusebox.clients.jdbc;

import static dev.fusebox.clients.FidelitySuite.PATIENT;
import static dev.fusebox.clients.FidelitySuite.THREADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fusebox.clients.Agent;
import dev.fusebox.clients.Futures;
import dev.fusebox.clients.Trouble;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import java.io.IOException;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What differs from driver to driver: its exceptions, and the round trips that it adds. */
@ParameterizedClass(name = "{0}")
@EnumSource(Database.class)
class JdbcDriverIT {
  private final Database database;
  private final JdbcSubject subject;
  private final String table;
  private final String insert;

  JdbcDriverIT(Database database) throws IOException {
    this.database = database;
    subject = new JdbcSubject(database, Pool.NONE, false, PATIENT);
    table = subject.createTable();
    insert = "insert into " + table + " values (1)";
  }

  @AfterEach
  void close() {
    subject.close();
  }

  private String url() {
    return database.url(subject.relay.port(), false);
  }

  /** Given several hosts, Connector/J 5.1 leaves the database out of the URL that it reports. */
  private FaultBuilder fault() {
    return FaultSpec.on("jdbc:127.0.0.1:" + subject.relay.port() + "*");
  }

  /** The type and the SQL state of what a call throws. */
  private static String failureOf(Callable<?> call) {
    SQLException thrown = catchThrowableOfType(SQLException.class, call::call);
    assertThat((Throwable) thrown).isNotNull();
    return thrown.getClass().getName() + " " + thrown.getSQLState();
  }

  /** The ways to write one row. Each gets ready, and returns the call that makes the row last. */
  enum Write {
    EXECUTE,
    UPDATE,
    PREPARED,
    BATCH,
    WITH_MAX_ROWS,
    STREAMED,
    COMMIT;

    Callable<?> prepare(Connection connection, String sql) throws SQLException {
      Statement statement =
          connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
      PreparedStatement prepared = connection.prepareStatement(sql);
      Callable<?> execute = () -> statement.execute(sql);
      return switch (this) {
        case EXECUTE -> execute;
        case UPDATE -> () -> statement.executeUpdate(sql);
        case PREPARED -> prepared::execute;
        case BATCH -> {
          prepared.addBatch();
          yield prepared::executeBatch;
        }
        case WITH_MAX_ROWS -> {
          statement.setMaxRows(1);
          statement.execute("select 1");
          yield execute;
        }
        case STREAMED -> {
          boolean mysql = connection.getMetaData().getURL().startsWith("jdbc:mysql");
          statement.setFetchSize(mysql ? Integer.MIN_VALUE : 1);
          yield execute;
        }
        case COMMIT -> {
          connection.setAutoCommit(false);
          statement.execute(sql);
          yield () -> {
            connection.commit();
            return null;
          };
        }
      };
    }
  }

  @Test
  void turningAutoCommitBackOnAfterACommitIsNoCall() throws Exception {
    try (Connection connection = DriverManager.getConnection(url())) {
      Write.COMMIT.prepare(connection, insert).call();
      Agent.Lease fault = Agent.inject(fault().naturalError().verb("COMMIT"));
      try (fault) {
        connection.setAutoCommit(true);
      }

      assertThat(connection.getAutoCommit()).isTrue();
      assertThat(subject.rows()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"EXECUTE", "UPDATE", "PREPARED", "BATCH", "COMMIT"})
  void anErrorIsWhatTheDriverThrowsWhenItsServerHasGone(Write write) throws Exception {
    try (Connection connection = DriverManager.getConnection(url())) {
      assumeTrue(
          connection.getMetaData().getDriverMajorVersion() != 5 || write == Write.UPDATE,
          "Connector/J 5.1 wraps its exception in others when a read-only check or a commit fails");
      Callable<?> faulted = write.prepare(connection, insert);
      Callable<?> cutOff = write.prepare(DriverManager.getConnection(url()), insert);

      String injected = failureOf(() -> Agent.under(fault().naturalError(), faulted));
      assertThat(subject.rows()).isZero();
      assertThat(connection.isClosed()).isTrue();

      Connection witness = DriverManager.getConnection(url());
      subject.misbehave(Trouble.DOWN);
      await().until(() -> !witness.isValid(10));

      assertThat(injected).isEqualTo(failureOf(cutOff));
    }
  }

  @ParameterizedTest
  @EnumSource
  void underAResetTheWriteIsSentAndItsReplyIsLost(Write write) throws Exception {
    try (Connection connection = DriverManager.getConnection(url())) {
      assertReplyIsLost(connection, write.prepare(connection, insert));
    }
  }

  @Test
  void soIsOneThatIsPreparedOnTheServer() throws Exception {
    String options = "&useServerPrepStmts=true&disablePipeline=true&prepareThreshold=1";
    try (Connection connection = DriverManager.getConnection(url() + options)) {
      assertReplyIsLost(connection, Write.PREPARED.prepare(connection, insert));
    }
  }

  @Test
  void soIsACallOfAProcedure() throws Exception {
    assumeTrue(database != Database.POSTGRESQL, "its driver needs no variables for parameters");
    database.directly("create procedure add_" + table + "(inout a int, out b int) " + insert);
    try (Connection connection = DriverManager.getConnection(url())) {
      CallableStatement call = connection.prepareCall("{call add_" + table + "(?, ?)}");
      call.setInt(1, 1);
      call.registerOutParameter(1, Types.INTEGER);
      call.registerOutParameter(2, Types.INTEGER);

      assertReplyIsLost(connection, call::execute);
    }
  }

  private void assertReplyIsLost(Connection connection, Callable<?> write) throws SQLException {
    assertThatThrownBy(() -> Agent.under(fault().reset(true), write))
        .isInstanceOf(SQLException.class);
    assertThat(connection.isValid(10)).isFalse();
    Agent.eventually(() -> assertThat(subject.rows()).isOne());
  }

  @Test
  void aUrlWithSeveralHostsIsOneTargetWhoseStatementsAndCommitsAreHit() throws Exception {
    String host = "127.0.0.1:" + subject.relay.port();
    try (Connection connection =
        DriverManager.getConnection(url().replace(host, host + "," + host))) {
      Callable<?> prepared = Write.PREPARED.prepare(connection, insert);
      assertThat(failureOf(() -> Agent.under(fault().naturalError().verb("INSERT"), prepared)))
          .contains(" 08");
    }
    try (Connection connection =
        DriverManager.getConnection(url().replace(host, host + "," + host))) {
      Callable<?> commit = Write.COMMIT.prepare(connection, insert);
      assertThat(failureOf(() -> Agent.under(fault().naturalError().verb("COMMIT"), commit)))
          .contains(" 08");
    }
    assertThat(subject.rows()).isZero();
  }

  @Test
  void whatADriverAsksForItselfIsNeitherHitNorCounted() throws Exception {
    Agent.Lease down = Agent.inject(fault().naturalError());
    try (down;
        Connection connection = DriverManager.getConnection(url())) {
      assertThat(connection.isValid(10)).isTrue();
      assertThat(connection.isReadOnly()).isFalse();
      assertThat(connection.getTransactionIsolation()).isPositive();
      assertThat((Throwable) connection.getWarnings()).isNull();
    }

    assertThat(Agent.targets(subject.target()).get(0).calls()).as("the connect").isOne();
  }

  @Test
  void aDelayPastTheQueryTimeoutFailsAsASlowQueryDoesAndChangesNothing() throws Exception {
    try (Statement statement = subject.source.getConnection().createStatement()) {
      statement.setQueryTimeout(1);
      String real = failureOf(() -> statement.execute(database.slowInsert(table)));
      FaultBuilder slow = fault().delay(Duration.ofSeconds(60));

      assertThat(failureOf(() -> Agent.under(slow, () -> statement.execute(insert))))
          .isEqualTo(real);
      assertThat(subject.rows()).isZero();
      assertThat(subject.call()).isEqualTo("fine");
      assertThat(Agent.targets("tcp:*:" + subject.relay.port())).isEmpty();
    }
  }

  @Test
  void cancellingAQueryEndsItsInjectedHangAsItEndsASlowOne() throws Exception {
    try (Statement statement = subject.source.getConnection().createStatement()) {
      String slowInsert = database.slowInsert(table);
      Future<Boolean> slow = THREADS.submit(() -> statement.execute(slowInsert));
      Agent.eventually(() -> assertThat(database.running(slowInsert)).isOne());
      statement.cancel();
      String real = cancellationOf(slow);

      Agent.Lease hang = Agent.inject(fault().hang(true));
      try (hang) {
        Future<Boolean> hung =
            THREADS.submit(
                () -> statement.execute("select " + database.increment(subject.counter)));
        Agent.eventually(() -> assertThat(subject.received()).isOne());
        statement.cancel();

        assertThat(cancellationOf(hung)).isEqualTo(real);
      }
    }
  }

  /** Connector/J has two types for a cancel, and a race within it decides which one it throws. */
  private static String cancellationOf(Future<?> query) {
    return failureOf(() -> Futures.get(query))
        .replace("MySQLStatementCancelledException null", "MySQLQueryInterruptedException 70100");
  }
}
