package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.core.guard.fallback.Outages;
import dev.fusebox.integrations.client.AdmittedWork;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;

/** How JDBC's exceptions relate to a database's guards. */
enum SqlFailures implements AdmittedWork.Failures {
  CONNECT {
    @Override
    public Throwable timedOut(Throwable ours, Throwable thrown) {
      return noConnection(ours);
    }
  },
  STATEMENT {
    @Override
    public boolean isOutage(Throwable thrown) {
      return Outages.isLostConnection(thrown);
    }

    /** The driver's SQL state tells a pool whether the connection has survived. */
    @Override
    public Throwable timedOut(Throwable ours, Throwable thrown) {
      return thrown instanceof SQLException own
          ? new SQLException(ours.getMessage(), own.getSQLState(), own.getErrorCode(), ours)
          : new SQLException(ours.getMessage(), "57014", ours);
    }
  };

  /** What a pool throws when it has no connection to give. */
  static SQLException noConnection(Throwable ours) {
    return new SQLTransientConnectionException(ours.getMessage(), "08001", ours);
  }
}
