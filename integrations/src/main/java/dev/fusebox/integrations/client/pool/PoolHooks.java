package dev.fusebox.integrations.client.pool;

import dev.fusebox.integrations.client.resource.ResourceHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where pools check and lend their connections. */
public final class PoolHooks {
  private static final String HIKARI = "com.zaxxer.hikari.pool.PoolBase";
  private static final String DRUID = "com.alibaba.druid.pool.DruidAbstractDataSource";
  private static final String DBCP = "org.apache.commons.dbcp2.PoolableConnectionFactory";
  private static final String TOMCAT_DBCP =
      "org.apache.tomcat.dbcp.dbcp2.PoolableConnectionFactory";

  private PoolHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "JDBC pools",
            "dev.fusebox.integrations.client.pool.PoolHandlers",
            housekeeping(HIKARI, "isConnectionAlive"),
            housekeeping(HIKARI, "isConnectionDead"),
            housekeeping(HIKARI, "newConnection"),
            housekeeping(DRUID, "testConnectionInternal"),
            housekeeping(DRUID, "validateConnection"),
            housekeeping(DRUID, "createPhysicalConnection"),
            housekeeping(DBCP, "validateConnection"),
            housekeeping(DBCP, "makeObject"),
            housekeeping(TOMCAT_DBCP, "validateConnection"),
            housekeeping(TOMCAT_DBCP, "makeObject"),
            housekeeping("org.apache.tomcat.jdbc.pool.PooledConnection", "connect"),
            housekeeping(
                "com.mchange.v2.c3p0.WrapperConnectionPoolDataSource", "getPooledConnection"),
            housekeeping("org.apache.tomcat.jdbc.pool.PooledConnection", "validate"),
            housekeeping(
                "com.mchange.v2.c3p0.impl.DefaultConnectionTester", "activeCheckConnection"),
            housekeeping("io.agroal.pool.ConnectionHandler", "isValid"),
            housekeeping("io.agroal.pool.ConnectionFactory", "createConnection"),
            housekeeping("com.mysql.jdbc.StatementImpl$CancelTask$1", "run"),
            // The MariaDB driver prepares a statement on the server as it first executes it.
            housekeeping("org.mariadb.jdbc.message.client.PreparePacket", "encode")),
        HookSet.of(
            "Commons Pool",
            ResourceHooks.HANDLERS,
            borrows("org.apache.commons.pool2.impl.GenericObjectPool"),
            borrows("org.apache.commons.pool2.impl.GenericKeyedObjectPool")));
  }

  private static Hook housekeeping(String type, String method) {
    return Hook.on(type, method, "housekeeping").optional();
  }

  private static Hook borrows(String type) {
    return Hook.on(type, "borrowObject", "borrowObject").optional();
  }
}
