package dev.fusebox.integrations.client;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where JDBC drivers and Redis clients are hooked. */
public final class DataHooks {
  private static final String HERE = "dev.fusebox.integrations.client.";
  private static final String STATEMENT = "java.sql.Statement";
  private static final String CONNECTION = "java.sql.Connection";
  private static final String HIKARI = "com.zaxxer.hikari.pool.PoolBase";
  private static final String DRUID = "com.alibaba.druid.pool.DruidAbstractDataSource";
  private static final String DBCP = "org.apache.commons.dbcp2.PoolableConnectionFactory";
  private static final String TOMCAT_DBCP =
      "org.apache.tomcat.dbcp.dbcp2.PoolableConnectionFactory";
  private static final String JEDIS = "redis.clients.jedis.Connection";
  private static final String LETTUCE = "io.lettuce.core.protocol.DefaultEndpoint";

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

  private DataHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "JDBC",
            HERE + "jdbc.JdbcHandlers",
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
            jdbc(CONNECTION, "isValid(I)", "housekeeping"),
            jdbc(CONNECTION, "getTransactionIsolation()", "housekeeping"),
            jdbc(CONNECTION, "getSchema()", "housekeeping"),
            jdbc(CONNECTION, "getCatalog()", "housekeeping"),
            jdbc(CONNECTION, "isReadOnly", "housekeeping"),
            jdbc(CONNECTION, "getWarnings()", "housekeeping"),
            jdbc(STATEMENT, "getWarnings()", "housekeeping"),
            jdbc("java.sql.Driver", "connect", "housekeeping"),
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
            "JDBC pools",
            HERE + "pool.PoolHandlers",
            housekeeping(HIKARI, "isConnectionAlive"),
            housekeeping(HIKARI, "isConnectionDead"),
            housekeeping(HIKARI, "setupConnection"),
            housekeeping(DRUID, "testConnectionInternal"),
            housekeeping(DRUID, "validateConnection"),
            housekeeping(DRUID, "createPhysicalConnection"),
            housekeeping(DBCP, "validateConnection"),
            housekeeping(DBCP, "initializeConnection"),
            housekeeping(TOMCAT_DBCP, "validateConnection"),
            housekeeping(TOMCAT_DBCP, "initializeConnection"),
            housekeeping("org.apache.tomcat.jdbc.pool.PooledConnection", "validate"),
            housekeeping(
                "com.mchange.v2.c3p0.impl.DefaultConnectionTester", "activeCheckConnection"),
            housekeeping("io.agroal.pool.ConnectionHandler", "isValid"),
            housekeeping("io.agroal.pool.ConnectionFactory", "connectionSetup"),
            housekeeping("com.mysql.jdbc.StatementImpl$CancelTask$1", "run"),
            // The MariaDB driver prepares a statement on the server as it first executes it.
            housekeeping("org.mariadb.jdbc.message.client.PreparePacket", "encode")),
        HookSet.of(
                "Jedis",
                HERE + "jedis.JedisHandlers",
                Hook.on(JEDIS, "sendCommand(Lredis/clients/jedis/CommandArguments;)", "send"),
                Hook.on(JEDIS, "flush()", "flush"),
                Hook.on(JEDIS, "readProtocolWithCheckingBroken()", "read"))
            .usingSocketsIn("redis.clients."),
        HookSet.of(
            "Lettuce",
            HERE + "lettuce.LettuceHandlers",
            Hook.on(LETTUCE, "write(Lio/lettuce/core/protocol/RedisCommand;)", "one"),
            Hook.on(LETTUCE, "write(Ljava/util/Collection;)", "many")));
  }

  private static Hook jdbc(String type, String method, String role) {
    return Hook.onSubtypes(type, method, role).except(JDBC_WRAPPERS);
  }

  private static Hook housekeeping(String type, String method) {
    return Hook.on(type, method, "housekeeping").optional();
  }
}
