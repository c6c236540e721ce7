package dev.fusebox.clients.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.fusebox.TimedOutException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite.Guarded;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Databases in memory: drivers that Fusebox knows nothing about, and that use no socket. */
class EmbeddedJdbcIT {
  @Test
  void aDatabaseIsOneTargetWithNoPasswordInItsName() throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:many;PASSWORD=secret");
        Statement statement = connection.createStatement()) {
      statement.execute("select 1");
    }

    assertThat(Agent.targets("jdbc:h2/many*"))
        .extracting(TargetStats::name)
        .containsExactly("jdbc:h2/many");
    assertThat(Agent.targets("jdbc:h2/many").get(0).calls()).as("with the connect").isEqualTo(2);
  }

  @Test
  void everyOpenStatementKeepsItsVerbFromBeforeTheFault() throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:verbs");
        PreparedStatement first = connection.prepareStatement("select 1");
        PreparedStatement other = connection.prepareStatement("call 2");
        PreparedStatement last = connection.prepareStatement("select 3")) {
      Agent.Lease fault = Agent.inject(FaultSpec.on("jdbc:h2/verbs").naturalError().verb("SELECT"));
      try (fault) {
        assertThatThrownBy(first::execute).isInstanceOf(SQLNonTransientConnectionException.class);
        assertThat(other.execute()).isTrue();
        assertThatThrownBy(last::execute).isInstanceOf(SQLNonTransientConnectionException.class);
      }
    }
  }

  @Test
  void aDriverWhoseConnectionRefersToItselfIsNotTakenForAWrapper() throws Exception {
    try (Connection derby = DriverManager.getConnection("jdbc:derby:memory:own;create=true");
        PreparedStatement values = derby.prepareStatement("values 1")) {
      Agent.Lease verb = Agent.inject(FaultSpec.on("jdbc:derby/own").naturalError().verb("VALUES"));
      Agent.Lease end = Agent.inject(FaultSpec.on("jdbc:derby/own").naturalError().verb("COMMIT"));
      try (verb;
          end) {
        assertThatThrownBy(values::execute).isInstanceOf(SQLNonTransientConnectionException.class);
        assertThatThrownBy(derby::commit).isInstanceOf(SQLNonTransientConnectionException.class);
      }
    }
  }

  @Test
  void faultsAndTimeoutsWorkWithoutASocket() throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:faults");
        Statement statement = connection.createStatement()) {
      long start = System.nanoTime();
      Agent.under(
          FaultSpec.on("jdbc:h2/faults").delay(Duration.ofMillis(200)),
          () -> statement.execute("select 1"));
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(200));

      assertThatThrownBy(
              () ->
                  Agent.under(
                      FaultSpec.on("jdbc:h2/faults").reset(true),
                      () -> statement.execute("select 1")))
          .isInstanceOf(SQLNonTransientConnectionException.class);
      assertThatThrownBy(
              () ->
                  Guarded.call(
                      () ->
                          statement.execute(
                              "select sum(x * x) from system_range(1, 9000000000000) where x < 0 or rand() > 2")))
          .isInstanceOf(TimedOutException.class);
      assertThat(statement.execute("select 1")).isTrue();
    }
  }

  /** Opens its connection and its statement before the agent comes. */
  public static final class Early {
    private static Statement statement;

    private Early() {}

    public static void main(String[] args) throws Exception {
      statement = DriverManager.getConnection("jdbc:h2:mem:early").createStatement();
      Puppet.serve(Early.class);
    }

    public static boolean query() throws SQLException {
      return statement.execute("select 1");
    }
  }

  @Test
  void aConnectionThatWasOpenBeforeAnAttachIsCoveredUntilTheDetach() {
    try (App app = Jvm.of(Early.class).withoutAgent().start()) {
      assertThat(app.call("query")).isEqualTo("true");

      app.cli("attach", Long.toString(app.pid()), "port=0");
      app.instance().addFault(FaultSpec.on("jdbc:h2/early").naturalError().build());
      assertThat(app.call("query")).contains("SQLNonTransientConnectionException");

      app.cli("detach", Long.toString(app.pid()));
      assertThat(app.call("query")).isEqualTo("true");
    }
  }

  /** Sends more different SQL than its heap could keep, and uses more databases than have rows. */
  public static final class Flood {
    private Flood() {}

    public static void main(String[] args) throws Exception {
      Puppet.serve(Flood.class);
    }

    public static void statements(String count) throws SQLException {
      String padding = "x".repeat(1_000);
      try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:flood")) {
        for (int i = 0; i < Integer.parseInt(count); i++) {
          try (PreparedStatement query =
              connection.prepareStatement("select " + i + " --" + padding)) {
            query.execute();
          }
        }
      }
    }

    public static void databases(String count) throws SQLException {
      for (int i = 0; i < Integer.parseInt(count); i++) {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:tenant" + i);
            Statement statement = connection.createStatement()) {
          statement.execute("select 1");
        }
      }
    }
  }

  @Test
  void endlessDifferentStatementsAndDatabasesMakeABoundedList() {
    try (App app = Jvm.of(Flood.class).flags("-Xmx96m").start()) {
      assertThat(app.call("statements", "100000")).isEqualTo("null");
      assertThat(databases(app))
          .extracting(TargetStats::name, TargetStats::calls)
          .containsExactly(tuple("jdbc:h2/flood", 100_001L));
      assertThat(app.call("databases", "520")).isEqualTo("null");
      assertThat(databases(app)).hasSize(501);
      assertThat(app.target("jdbc:(other)").calls()).isEqualTo(42);
    }
  }

  private static List<TargetStats> databases(App app) {
    return app.instance().targets().stream().filter(t -> t.kind() == TargetKind.JDBC).toList();
  }
}
