package dev.fusebox.integrations.client.pool;

import dev.fusebox.core.target.Targets;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.jdbc.Connects;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.sql.Driver;

/** The hooks where pools, other data sources and drivers give out connections. */
public final class ConnectHandlers implements Handlers {
  private final Connects connects;

  public ConnectHandlers(ClientCalls calls, Targets targets) {
    this.connects = new Connects(calls, new ConnectCalls(targets, calls.timer()));
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    boolean isPool = role.equals("pool");
    return role.equals("driver")
        ? (self, args) -> connects.fromDriver((Driver) self, (String) args[0])
        : (self, args) -> connects.fromSource(self, isPool);
  }
}
