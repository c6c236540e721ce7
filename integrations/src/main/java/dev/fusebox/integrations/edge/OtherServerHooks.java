package dev.fusebox.integrations.edge;

import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Servers that have no hooks, so that users are told why such a service shows no routes. */
public final class OtherServerHooks {
  private OtherServerHooks() {}

  public static List<HookSet> sets() {
    return List.of(HookSet.none("Vert.x's server", "io.vertx.core.http.impl.HttpServerImpl"));
  }
}
