package dev.fusebox.integrations.client.pool;

import dev.fusebox.integrations.client.jdbc.Housekeeping;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;

/**
 * Runs a library's method as {@link Housekeeping}. This class is outside the JDBC package because
 * each library gets its own copy of this package, and all must share the one type of scope.
 */
public final class PoolHandlers implements Handlers {
  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> new Housekeeping().begin();
  }
}
