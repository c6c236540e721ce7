package dev.fusebox.clients.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.RelayedSubject;
import dev.fusebox.clients.Scenario;
import dev.fusebox.clients.Subject;
import dev.fusebox.clients.Trouble;
import dev.fusebox.control.TargetStats;
import io.r2dbc.postgresql.PostgresqlConnectionConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionFactory;
import io.r2dbc.postgresql.api.PostgresqlConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * PostgreSQL's reactive driver, which has no hooks. It runs on Netty, so it is a {@code tcp:}
 * target.
 */
class R2dbcIT implements FidelitySuite {
  private static final Database DATABASE = Database.POSTGRESQL;

  /** Keeps one connection, and makes another after a failure. */
  private static final class Client extends RelayedSubject {
    private final Duration timeout;
    private final PostgresqlConnectionFactory connections;
    private PostgresqlConnection connection;

    Client(Duration timeout) throws IOException {
      super(DATABASE.port());
      this.timeout = timeout;
      DATABASE.createCounter(counter);
      connections =
          new PostgresqlConnectionFactory(
              PostgresqlConnectionConfiguration.builder()
                  .host("127.0.0.1")
                  .port(relay.port())
                  .username("postgres")
                  .database("postgres")
                  .build());
      connection = connections.create().block();
    }

    @Override
    public String call() {
      try {
        if (connection == null) {
          connection = connections.create().block();
        }
        return connection
            .createStatement("select 'fine', " + DATABASE.increment(counter))
            .execute()
            .flatMap(result -> result.map(row -> row.get(0, String.class)))
            .blockLast(timeout);
      } catch (RuntimeException e) {
        closeClient();
        throw e;
      }
    }

    @Override
    public String target() {
      return "tcp:127.0.0.1:" + relay.port();
    }

    @Override
    public int received() {
      return DATABASE.count(counter);
    }

    @Override
    public void closeClient() {
      if (connection != null) {
        var unused = connection.close().onErrorComplete().subscribe();
        connection = null;
      }
    }
  }

  @Override
  public Subject open(boolean tls, Duration timeout) throws IOException {
    return new Client(timeout);
  }

  /** A login is several round trips, each of which would meet the fault. */
  @Override
  public boolean covers(Scenario scenario) {
    return scenario.connection() == Scenario.Connection.WARM
        && !scenario.tls()
        && scenario.trouble() != Trouble.STATUS
        && scenario.trouble() != Trouble.DOWN;
  }

  /** The login's round trips are calls too. */
  @Override
  public void assertCounts(List<TargetStats> targets) {
    assertThat(targets).hasSize(1);
    TargetStats target = targets.get(0);
    assertThat(List.of(target.outcomes().failed(), target.injected())).containsExactly(1L, 1L);
    assertThat(target.sent()).isEqualTo(target.attempts() - 1).isGreaterThan(2);
  }

  @Override
  public void assertNamedError(Throwable thrown) {
    assertThat(thrown).hasRootCauseInstanceOf(OutOfStock.class);
  }
}
