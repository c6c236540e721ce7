package dev.fusebox.clients.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import com.alibaba.druid.pool.DruidDataSource;
import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.fusebox.BulkheadFullException;
import dev.fusebox.clients.Agent;
import dev.fusebox.control.FaultSpec;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pools that are set to run a statement on each new connection, and to check it with a query. */
class PoolChecksIT {
  private static final String SET_UP = "select 1";
  private static final String CHECK = "select next value for checks";
  private static final AtomicInteger DATABASES = new AtomicInteger();

  interface Opener {
    DataSource open(String url) throws Exception;
  }

  static List<Named<Opener>> pools() {
    return List.of(
        named("HikariCP", PoolChecksIT::hikari),
        named("Druid", PoolChecksIT::druid),
        named("DBCP", PoolChecksIT::dbcp),
        named("Tomcat's DBCP", PoolChecksIT::tomcatDbcp),
        named("Tomcat JDBC", PoolChecksIT::tomcatJdbc),
        named("c3p0", PoolChecksIT::c3p0),
        named("Agroal", PoolChecksIT::agroal));
  }

  @ParameterizedTest
  @MethodSource("pools")
  void aFaultIsLeftForTheApplicationsStatement(Opener opener) throws Exception {
    String name = "checked" + DATABASES.incrementAndGet();
    String url = "jdbc:h2:mem:" + name;
    try (Connection direct = DriverManager.getConnection(url);
        Statement statement = direct.createStatement()) {
      statement.execute("create sequence checks");
      DataSource pool = opener.open(url);
      Agent.Lease once = Agent.inject(FaultSpec.on("jdbc:h2/" + name).naturalError().first(1));
      try (once) {
        pool.getConnection().close();
        // HikariCP checks only a connection that has been idle for half a second.
        Thread.sleep(pool instanceof HikariDataSource ? 600 : 0);
        Connection connection = pool.getConnection();

        assertThatThrownBy(() -> connection.createStatement().execute("select 2"))
            .isInstanceOf(SQLException.class);
        connection.close();
      } finally {
        pool.getClass().getMethod("close").invoke(pool);
      }

      assertThat(Agent.targets("jdbc:h2/" + name).get(0).calls())
          .as("a connect, two loans and two statements; Agroal's database is known after a loan")
          .isEqualTo(pool instanceof AgroalDataSource ? 4 : 5);
      ResultSet checks = statement.executeQuery(CHECK);
      checks.next();
      assertThat(checks.getInt(1)).as("the pool ran its check").isGreaterThan(1);
    }
  }

  @ParameterizedTest
  @MethodSource("pools")
  void aFaultOnConnectHitsTheLoan(Opener opener) throws Exception {
    String name = "lent" + DATABASES.incrementAndGet();
    String url = "jdbc:h2:mem:" + name;
    try (Connection direct = DriverManager.getConnection(url)) {
      direct.createStatement().execute("create sequence checks");
      DataSource pool = opener.open(url);
      try {
        pool.getConnection().close();
        var fault = FaultSpec.on("jdbc:h2/" + name).naturalError().verb("CONNECT");

        assertThatThrownBy(() -> Agent.under(fault, pool::getConnection))
            .isInstanceOf(SQLException.class);
        pool.getConnection().close();
      } finally {
        pool.getClass().getMethod("close").invoke(pool);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pools")
  void aLoanHoldsItsSlotInABulkheadUntilItIsReturned(Opener opener) throws Exception {
    String name = "bounded" + DATABASES.incrementAndGet();
    String url = "jdbc:h2:mem:" + name;
    try (Connection direct = DriverManager.getConnection(url)) {
      direct.createStatement().execute("create sequence checks");
      DataSource pool = opener.open(url);
      pool.getConnection().close();
      try (var unused = Agent.guard("jdbc:h2/" + name, "bulkhead.value=1")) {
        for (int i = 0; i < 3; i++) {
          try (Connection lent = pool.getConnection()) {
            assertThatThrownBy(pool::getConnection).hasCauseInstanceOf(BulkheadFullException.class);
            assertThat(lent.createStatement().execute("select 1")).isTrue();
          }
        }
      } finally {
        pool.getClass().getMethod("close").invoke(pool);
      }
    }
  }

  private static DataSource hikari(String url) {
    HikariDataSource pool = (HikariDataSource) Pool.HIKARI.open(url);
    pool.setConnectionInitSql(SET_UP);
    pool.setConnectionTestQuery(CHECK);
    return pool;
  }

  private static DataSource druid(String url) {
    DruidDataSource pool = (DruidDataSource) Pool.DRUID.open(url);
    pool.setConnectionInitSqls(List.of(SET_UP));
    pool.setValidationQuery(CHECK);
    pool.setTestOnReturn(true);
    return pool;
  }

  private static DataSource dbcp(String url) {
    BasicDataSource pool = new BasicDataSource();
    pool.setUrl(url);
    pool.setConnectionInitSqls(List.of(SET_UP));
    pool.setValidationQuery(CHECK);
    return pool;
  }

  private static DataSource tomcatDbcp(String url) {
    var pool = new org.apache.tomcat.dbcp.dbcp2.BasicDataSource();
    pool.setUrl(url);
    pool.setConnectionInitSqls(List.of(SET_UP));
    pool.setValidationQuery(CHECK);
    return pool;
  }

  private static DataSource tomcatJdbc(String url) {
    var pool = new org.apache.tomcat.jdbc.pool.DataSource();
    pool.setUrl(url);
    pool.setDriverClassName("org.h2.Driver");
    pool.setInitSQL(SET_UP);
    pool.setValidationQuery(CHECK);
    pool.setValidationInterval(0);
    pool.setTestOnBorrow(true);
    return pool;
  }

  private static DataSource c3p0(String url) {
    ComboPooledDataSource pool = new ComboPooledDataSource();
    pool.setJdbcUrl(url);
    pool.setPreferredTestQuery(CHECK);
    pool.setTestConnectionOnCheckout(true);
    return pool;
  }

  private static DataSource agroal(String url) throws SQLException {
    var settings = new AgroalDataSourceConfigurationSupplier();
    settings
        .connectionPoolConfiguration()
        .maxSize(1)
        .validateOnBorrow(true)
        .connectionValidator(ConnectionValidator.sqlValidator(CHECK, 10))
        .connectionFactoryConfiguration()
        .jdbcUrl(url)
        .initialSql(SET_UP);
    return AgroalDataSource.from(settings);
  }
}
