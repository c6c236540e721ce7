package dev.fusebox.integrations.client.lettuce;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Lettuce is hooked. */
public final class LettuceHooks {
  private static final String LETTUCE = "io.lettuce.core.protocol.DefaultEndpoint";

  private LettuceHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Lettuce",
                "dev.fusebox.integrations.client.lettuce.LettuceHandlers",
                Hook.on(LETTUCE, "write(Lio/lettuce/core/protocol/RedisCommand;)", "one"),
                Hook.on(LETTUCE, "write(Ljava/util/Collection;)", "many"),
                Hook.on(
                    "io.lettuce.core.protocol.CommandHandler", "channelRegistered", "registered"))
            .usingSocketsIn("io.lettuce."));
  }
}
