package dev.fusebox.clients.jdbc;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Where an application gets its connections. Each holds one at a time. */
public enum Pool {
  /** Keeps one connection, and makes another when that one has closed. */
  NONE {
    @Override
    DataSource open(String url) {
      return new Unpooled(url);
    }
  },
  HIKARI {
    @Override
    DataSource open(String url) {
      HikariDataSource pool = new HikariDataSource();
      pool.setJdbcUrl(url);
      pool.setMaximumPoolSize(1);
      return pool;
    }
  },
  /** It checks a connection with a query at each loan. */
  DRUID {
    @Override
    DataSource open(String url) {
      DruidDataSource pool = new DruidDataSource();
      pool.setUrl(url);
      pool.setMaxActive(1);
      pool.setTestOnBorrow(true);
      pool.setValidationQuery("select 1");
      return pool;
    }
  };

  /** A data source that is also {@link AutoCloseable}. */
  abstract DataSource open(String url);

  /** Limits how long a borrower waits for a connection. */
  static void limitWait(DataSource source, Duration wait) {
    if (source instanceof HikariDataSource hikari) {
      hikari.setConnectionTimeout(wait.toMillis());
    } else if (source instanceof DruidDataSource druid) {
      druid.setMaxWait(wait.toMillis());
    }
  }

  private static final class Unpooled extends SingleConnectionDataSource implements AutoCloseable {
    private Connection open;

    Unpooled(String url) {
      super(url, true);
    }

    @Override
    public synchronized Connection getConnection() throws SQLException {
      if (open != null && open.isClosed()) {
        resetConnection();
      }
      open = super.getConnection();
      return open;
    }

    @Override
    public void close() {
      destroy();
    }
  }
}
