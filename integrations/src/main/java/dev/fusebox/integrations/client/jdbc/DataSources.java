package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Attachments;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.CommonDataSource;
import org.jspecify.annotations.Nullable;

/**
 * The database behind each data source. JDBC has no way to ask, so it comes from the URL that the
 * source is set to, and then from the first connection that it gives. A source that is neither a
 * known pool nor has a URL may choose among several databases, so the one beneath it is taken.
 */
final class DataSources {
  private static final List<String> URL_GETTERS = List.of("getJdbcUrl", "getUrl", "getURL");

  /** Those of HikariCP; DBCP; Druid and Tomcat; and c3p0. All give milliseconds. */
  private static final List<String> WAIT_GETTERS =
      List.of("getConnectionTimeout", "getMaxWaitMillis", "getMaxWait", "getCheckoutTimeout");

  /**
   * What is known of one data source.
   *
   * @param settled whether there is nothing more to learn from a connection
   */
  record Known(@Nullable DatabaseTarget database, boolean settled) {}

  private final ClientCalls calls;
  private final Attachments<Object, Known> known = new Attachments<>();

  DataSources(ClientCalls calls) {
    this.calls = calls;
  }

  Known of(Object source, boolean isPool) {
    Known found = known.get(source);
    if (found != null) {
      return found;
    }
    return known.attach(
        source,
        property(source, URL_GETTERS) instanceof String url && url.startsWith("jdbc:")
            ? new Known(DatabaseTarget.at(url, calls), false)
            : new Known(null, !isPool));
  }

  void learn(Object source, Connection lent) {
    try {
      known.put(source, new Known(DatabaseTarget.at(Databases.url(lent), calls), true));
    } catch (SQLException broken) {
      // The next connection will tell.
    }
  }

  /** How long the source lets a caller wait for a connection; 0 for ever. */
  static long waitMillis(Object source) {
    if (property(source, WAIT_GETTERS) instanceof Number millis) {
      return Math.max(0, millis.longValue());
    }
    try {
      return source instanceof CommonDataSource plain ? plain.getLoginTimeout() * 1_000L : 0;
    } catch (SQLException | UnsupportedOperationException unsupported) {
      return 0;
    }
  }

  private static @Nullable Object property(Object source, List<String> getters) {
    for (String getter : getters) {
      try {
        return source.getClass().getMethod(getter).invoke(source);
      } catch (ReflectiveOperationException | NoClassDefFoundError absent) {
        // Try the next name.
      }
    }
    return null;
  }
}
