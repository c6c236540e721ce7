package dev.fusebox.integrations.client.reactornetty;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Netty itself is hooked, for the clients that have no hooks of their own. */
public final class NettyHooks {
  private static final String HEAD = "io.netty.channel.DefaultChannelPipeline$HeadContext";

  private NettyHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Netty",
                "dev.fusebox.integrations.client.reactornetty.TcpHandlers",
                Hook.on(HEAD, "connect", "connect"),
                Hook.on(HEAD, "write", "write"),
                Hook.on(HEAD, "channelRead", "read"),
                Hook.on(HEAD, "exceptionCaught", "failed"),
                Hook.on(HEAD, "channelInactive", "closed"))
            .usingSocketsIn("io.netty."));
  }
}
