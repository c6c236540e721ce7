package dev.fusebox.clients.jdbc;

import static dev.fusebox.clients.FidelitySuite.PATIENT;
import static dev.fusebox.clients.FidelitySuite.THREADS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.Futures;
import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.PostgresServer;
import java.net.ConnectException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** A database that is stopped, really and by a fault, and faults on getting a connection. */
class OutageIT {
  private static final Duration POOL_WAIT = Duration.ofMillis(500);

  private static HikariDataSource pool(String url) {
    HikariDataSource pool = (HikariDataSource) Pool.HIKARI.open(url);
    pool.setConnectionTimeout(POOL_WAIT.toMillis());
    return pool;
  }

  private static String typeOf(Callable<?> call) {
    return catchThrowableOfType(SQLException.class, call::call).getClass().getSimpleName();
  }

  private static String typeAndStateOf(Callable<?> call) {
    SQLException thrown = catchThrowableOfType(SQLException.class, call::call);
    return thrown.getClass().getSimpleName() + " " + thrown.getSQLState();
  }

  /** What an application sees of an outage that begins while it has connections open. */
  private static List<Object> observe(String url, Callable<AutoCloseable> outage) throws Exception {
    try (HikariDataSource pool = pool(url);
        Connection checked = DriverManager.getConnection(url);
        Connection idle = DriverManager.getConnection(url);
        Connection busy = DriverManager.getConnection(url)) {
      pool.getConnection().close();
      Statement next = idle.createStatement();
      Future<?> running =
          THREADS.submit(() -> busy.createStatement().execute("select pg_sleep(9)"));
      Agent.eventually(() -> assertThat(isSleeping(checked)).isTrue());
      List<Object> seen = new ArrayList<>();
      AutoCloseable inForce = outage.call();
      try (inForce) {
        seen.add(typeOf(() -> Futures.get(running)));
        seen.add(typeOf(() -> next.execute("select 1")));
        seen.add(idle.isClosed());
        seen.add(checked.isValid(10));
        seen.add(typeAndStateOf(() -> DriverManager.getConnection(url)));
        // The pool checks a connection only once it has been idle for half a second.
        Agent.eventually(
            () ->
                assertThatThrownBy(() -> new JdbcTemplate(pool).execute("select 1"))
                    .hasRootCauseInstanceOf(ConnectException.class));
        long start = System.nanoTime();
        seen.add(typeAndStateOf(pool::getConnection));
        seen.add(System.nanoTime() - start >= POOL_WAIT.toNanos() * 0.9);
        seen.add(pool.getHikariPoolMXBean().getTotalConnections());
      }
      return seen;
    }
  }

  private static boolean isSleeping(Connection connection) {
    try (Statement query = connection.createStatement()) {
      return query.executeQuery("select from pg_stat_activity where wait_event = 'PgSleep'").next();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void downLooksLikeAStoppedServerAndBothAreSeen() throws Exception {
    try (PostgresServer server = PostgresServer.start();
        JdbcSubject other = new JdbcSubject(Database.POSTGRESQL, Pool.NONE, false, PATIENT)) {
      String stopped = Database.POSTGRESQL.target(server.port());
      List<Object> real =
          observe(
              server.jdbcUrl(false),
              () -> {
                server.close();
                return () -> {};
              });
      List<Object> injected =
          observe(
              Database.POSTGRESQL.url(other.relay.port(), false),
              () -> Agent.inject(FaultSpec.on(other.target()).down(true)));

      assertThat(injected)
          .isEqualTo(real)
          .containsExactly(
              "PSQLException",
              "PSQLException",
              true,
              false,
              "PSQLException 08001",
              "SQLTransientConnectionException 08001",
              true,
              0);
      for (String name : List.of(stopped, other.target())) {
        TargetStats target = Agent.targets(name).get(0);
        assertThat(target.outcomes().failed()).isGreaterThanOrEqualTo(5);
        assertThat(target.failures())
            .anyMatch(run -> run.cause().kind() == FailureCause.Kind.CONNECTION_REFUSED);
      }
      assertThat(other.call()).isEqualTo("fine");
    }
  }

  @Test
  void aFaultOnConnectHitsTheLoanAndLeavesThePoolItsConnection() throws Exception {
    try (JdbcSubject subject = new JdbcSubject(Database.POSTGRESQL, Pool.HIKARI, false, PATIENT)) {
      JdbcTemplate jdbc = new JdbcTemplate(subject.source);
      Long session = jdbc.queryForObject("select pg_backend_pid()", Long.class);
      Agent.Lease second =
          Agent.inject(FaultSpec.on(subject.target()).naturalError().verb("connect").nth(2));
      try (second) {
        assertThat(subject.call()).isEqualTo("fine");
        assertThatThrownBy(subject::call).isInstanceOf(SQLTransientConnectionException.class);
        assertThat(jdbc.queryForObject("select pg_backend_pid()", Long.class)).isEqualTo(session);
      }

      TargetStats target = Agent.targets(subject.target()).get(0);
      assertThat(List.of(target.calls(), target.sent(), target.outcomes().failed()))
          .as("four loans and three statements")
          .containsExactly(7L, 3L, 1L);
    }
  }

  @Test
  void aHangOnConnectEndsWhenThePoolWouldGiveUp() throws Exception {
    try (HikariDataSource pool = pool("jdbc:h2:mem:hung")) {
      FaultBuilder hang = FaultSpec.on("jdbc:h2/hung").hang(true).verb("CONNECT");

      assertThatThrownBy(() -> Agent.under(hang, pool::getConnection))
          .isInstanceOf(SQLTransientConnectionException.class);
      assertThat(Agent.targets("jdbc:h2/hung").get(0).outcomes().timedOut()).isOne();
    }
  }

  @Test
  void aDatabaseInMemoryKeepsItsDataWhileItIsDown() throws Exception {
    try (HikariDataSource pool = pool("jdbc:h2:mem:kept")) {
      JdbcTemplate jdbc = new JdbcTemplate(pool);
      jdbc.execute("create table kept as select 7");

      assertThatThrownBy(
              () -> Agent.under(FaultSpec.on("jdbc:h2/kept").down(true), pool::getConnection))
          .isInstanceOf(SQLTransientConnectionException.class);
      assertThat(jdbc.queryForObject("select * from kept", Integer.class)).isEqualTo(7);
    }
  }
}
