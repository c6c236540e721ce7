package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.integrations.client.resource.ResourceHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where JDBC drivers and data sources are hooked. */
public final class JdbcHooks {
  private static final String STATEMENT = "java.sql.Statement";
  private static final String CONNECTION = "java.sql.Connection";
  private static final String AGROAL = "io.agroal.pool.DataSource";

  /** Pools and proxies. Others are recognised when called; these need not even be woven. */
  private static final String[] JDBC_WRAPPERS = {
    "com.zaxxer.hikari.",
    "org.apache.commons.dbcp",
    "org.apache.tomcat.",
    "com.mchange.",
    "com.alibaba.druid.",
    "io.agroal.",
    "org.springframework.",
    "org.hibernate.",
    "org.jooq.",
    "com.p6spy.",
    "io.opentelemetry.",
    "jdk.proxy",
    "com.sun.proxy."
  };

  private JdbcHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "JDBC",
            "dev.fusebox.integrations.client.jdbc.JdbcHandlers",
            jdbc(STATEMENT, "execute", "execute"),
            jdbc(STATEMENT, "executeQuery", "execute"),
            jdbc(STATEMENT, "executeUpdate", "execute"),
            jdbc(STATEMENT, "executeLargeUpdate", "execute"),
            jdbc(STATEMENT, "executeBatch", "batch"),
            jdbc(STATEMENT, "executeLargeBatch", "batch"),
            jdbc(STATEMENT, "addBatch(Ljava/lang/String;)", "addBatch"),
            jdbc(STATEMENT, "cancel()", "cancel"),
            jdbc(CONNECTION, "prepareStatement(Ljava/lang/String;", "prepare"),
            jdbc(CONNECTION, "prepareCall(Ljava/lang/String;", "prepare"),
            jdbc(CONNECTION, "isValid(I)", "check"),
            jdbc(CONNECTION, "getTransactionIsolation()", "housekeeping"),
            jdbc(CONNECTION, "getSchema()", "housekeeping"),
            jdbc(CONNECTION, "getCatalog()", "housekeeping"),
            jdbc(CONNECTION, "isReadOnly", "housekeeping"),
            jdbc(CONNECTION, "getWarnings()", "housekeeping"),
            jdbc(STATEMENT, "getWarnings()", "housekeeping"),
            // Connector/J makes these round trips, and isReadOnly's, on its way to a statement.
            jdbc(CONNECTION, "setCatalog", "housekeeping"),
            jdbc(CONNECTION, "setDatabase", "housekeeping"),
            jdbc(CONNECTION, "setSessionMaxRows", "housekeeping"),
            jdbc(STATEMENT, "executeSimpleNonQuery", "housekeeping"),
            jdbc(STATEMENT, "setInOutParamsOnServer", "housekeeping"),
            jdbc(STATEMENT, "setOutParams", "housekeeping"),
            jdbc(CONNECTION, "commit()", "commit"),
            jdbc(CONNECTION, "setAutoCommit(Z)", "autoCommit"),
            jdbc(CONNECTION, "rollback", "rollback")),
        HookSet.of(
            "JDBC connections",
            "dev.fusebox.integrations.client.pool.ConnectHandlers",
            jdbc("java.sql.Driver", "connect(Ljava/lang/String;", "driver"),
            Hook.onSubtypes("javax.sql.DataSource", "getConnection", "source").except(AGROAL),
            pool("com.zaxxer.hikari.HikariDataSource"),
            pool("org.apache.tomcat.jdbc.pool.DataSourceProxy"),
            pool("org.apache.tomcat.dbcp.dbcp2.BasicDataSource"),
            pool(AGROAL),
            Hook.onSubtypes(CONNECTION, "close()", "close").except("jdk.proxy", "com.sun.proxy."),
            closes("com.zaxxer.hikari.pool.ProxyConnection"),
            closes("org.apache.tomcat.dbcp.dbcp2.DelegatingConnection"),
            // Tomcat's own pool lends dynamic proxies.
            Hook.on("org.apache.tomcat.jdbc.pool.DisposableConnectionFacade", "invoke", "proxy")
                .optional()),
        HookSet.of(
            "JDBC data sources",
            ResourceHooks.HANDLERS,
            Hook.onSubtypes("javax.sql.DataSource", "getConnection", "getConnection"),
            // These lie in packages that are not searched for subtypes.
            lends("com.zaxxer.hikari.HikariDataSource"),
            lends("org.apache.tomcat.jdbc.pool.DataSourceProxy"),
            lends("org.apache.tomcat.dbcp.dbcp2.PoolingDataSource"),
            Hook.onSubtypes("java.sql.Driver", "connect(Ljava/lang/String;", "open")),
        HookSet.of(
            "Derby",
            ResourceHooks.HANDLERS,
            // Derby closes a connection whose thread is interrupted while it reads rows.
            Hook.on("org.apache.derby.impl.jdbc.EmbedResultSet", "movePosition", "uninterrupted")
                .optional()));
  }

  private static Hook jdbc(String type, String method, String role) {
    return Hook.onSubtypes(type, method, role).except(JDBC_WRAPPERS);
  }

  private static Hook pool(String type) {
    return Hook.on(type, "getConnection", "pool").optional();
  }

  private static Hook closes(String type) {
    return Hook.on(type, "close()", "close").optional();
  }

  private static Hook lends(String type) {
    return Hook.on(type, "getConnection", "getConnection").optional();
  }
}
