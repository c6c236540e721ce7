package dev.fusebox.integrations.client;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/**
 * The hooks that serve deadlines alone: they keep the interrupt from channels, keep a body that is
 * out of time from a pool's idle connections, and note what a body opens.
 */
public final class DeadlineHooks {
  private static final String RESOURCES =
      "dev.fusebox.integrations.client.resource.ResourceHandlers";
  private static final String CHANNEL = "java.nio.channels.spi.AbstractInterruptibleChannel";
  private static final String FILES = "java.nio.file.Files";

  private DeadlineHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "the JDK's channels",
            "dev.fusebox.integrations.client.socket.ChannelHandlers",
            Hook.on(CHANNEL, "begin()", "begin"),
            Hook.on(CHANNEL, "end(Z)", "end"),
            Hook.on("java.util.concurrent.FutureTask", "cancel(Z)", "cancel")),
        HookSet.of(
            "the JDK's streams",
            RESOURCES,
            opens(FILES, "newInputStream"),
            opens(FILES, "newOutputStream"),
            opens(FILES, "newBufferedReader"),
            opens(FILES, "newBufferedWriter"),
            opens(FILES, "newDirectoryStream"),
            opens(FILES, "lines"),
            opens(FILES, "list"),
            opens(FILES, "walk"),
            opens(FILES, "find"),
            opens("sun.nio.ch.FileChannelImpl", "open"),
            opens("sun.net.www.protocol.http.HttpURLConnection", "getInputStream()"),
            Hook.on("java.io.FileInputStream", "open", "openSelf").optional(),
            Hook.on("java.net.Socket", "connect(Ljava/net/SocketAddress;I)", "openSelf")
                .optional()),
        HookSet.of(
            "JDBC data sources",
            RESOURCES,
            Hook.onSubtypes("javax.sql.DataSource", "getConnection", "getConnection"),
            // These lie in packages that are not searched for subtypes.
            lends("com.zaxxer.hikari.HikariDataSource"),
            lends("org.apache.tomcat.jdbc.pool.DataSourceProxy"),
            lends("org.apache.tomcat.dbcp.dbcp2.PoolingDataSource"),
            Hook.onSubtypes("java.sql.Driver", "connect(Ljava/lang/String;", "open")),
        HookSet.of(
            "Derby",
            RESOURCES,
            // Derby closes a connection whose thread is interrupted while it reads rows.
            Hook.on("org.apache.derby.impl.jdbc.EmbedResultSet", "movePosition", "uninterrupted")
                .optional()),
        HookSet.of(
            "Commons Pool",
            RESOURCES,
            borrows("org.apache.commons.pool2.impl.GenericObjectPool"),
            borrows("org.apache.commons.pool2.impl.GenericKeyedObjectPool")),
        HookSet.of(
            "the results of clients",
            RESOURCES,
            opens("redis.clients.jedis.util.Pool", "getResource()"),
            opens("okhttp3.RealCall", "execute()"),
            opens("okhttp3.internal.connection.RealCall", "execute()"),
            Hook.on("okhttp3.Response", "body()", "part").optional(),
            Hook.on("okhttp3.ResponseBody", "byteStream()", "part").optional(),
            opens("org.apache.http.impl.client.InternalHttpClient", "doExecute"),
            opens("org.apache.http.impl.execchain.ResponseEntityProxy", "getContent()"),
            opens("org.apache.hc.client5.http.impl.classic.InternalHttpClient", "doExecute"),
            opens("org.apache.hc.client5.http.impl.classic.ResponseEntityProxy", "getContent()")));
  }

  private static Hook opens(String type, String method) {
    return Hook.on(type, method, "open").optional();
  }

  private static Hook lends(String type) {
    return Hook.on(type, "getConnection", "getConnection").optional();
  }

  private static Hook borrows(String type) {
    return Hook.on(type, "borrowObject", "borrowObject").optional();
  }
}
