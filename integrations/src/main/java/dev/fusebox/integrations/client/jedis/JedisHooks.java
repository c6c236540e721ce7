package dev.fusebox.integrations.client.jedis;

import dev.fusebox.integrations.client.resource.ResourceHooks;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Jedis is hooked. */
public final class JedisHooks {
  private static final String JEDIS = "redis.clients.jedis.Connection";

  private JedisHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Jedis",
                "dev.fusebox.integrations.client.jedis.JedisHandlers",
                Hook.on(JEDIS, "sendCommand(Lredis/clients/jedis/CommandArguments;)", "send"),
                Hook.on(JEDIS, "connect()", "connect"),
                Hook.on(JEDIS, "flush()", "flush"),
                Hook.on(JEDIS, "readProtocolWithCheckingBroken()", "read"))
            .usingSocketsIn("redis.clients."),
        HookSet.of(
            "Jedis's pools",
            ResourceHooks.HANDLERS,
            ResourceHooks.opens("redis.clients.jedis.util.Pool", "getResource()")));
  }
}
