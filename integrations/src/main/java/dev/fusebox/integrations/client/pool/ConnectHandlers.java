package dev.fusebox.integrations.client.pool;

import dev.fusebox.core.target.Targets;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.jdbc.JdbcConnects;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.lang.reflect.Method;
import java.sql.Driver;

/**
 * The hooks where pools, other data sources and drivers give out connections, and take them back.
 */
public final class ConnectHandlers implements Handlers {
  private final JdbcConnects connects;

  public ConnectHandlers(ClientCalls calls, Targets targets) {
    this.connects = new JdbcConnects(calls, new ConnectCalls(targets, calls.timer()));
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "driver" -> (self, args) -> connects.fromDriver((Driver) self, (String) args[0]);
      case "pool" -> (self, args) -> connects.fromSource(self, true);
      case "source" -> (self, args) -> connects.fromSource(self, false);
      case "close" -> (self, args) -> connects.closing(self);
      default ->
          (self, args) ->
              ((Method) args[1]).getName().equals("close") ? connects.closing(args[0]) : null;
    };
  }
}
