package dev.fusebox.integrations.client.netty;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Netty is hooked: itself, for clients with no hooks, and Reactor Netty's HTTP client. */
public final class NettyHooks {
  private static final String HERE = "dev.fusebox.integrations.client.netty.";
  private static final String HEAD = "io.netty.channel.DefaultChannelPipeline$HeadContext";

  private NettyHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Netty",
                HERE + "TcpHandlers",
                Hook.on(HEAD, "connect", "connect"),
                Hook.on(HEAD, "write", "write"),
                Hook.on(HEAD, "channelRead", "read"),
                Hook.on(HEAD, "exceptionCaught", "failed"),
                Hook.on(HEAD, "channelInactive", "closed"))
            .usingSocketsIn("io.netty."),
        HookSet.of(
                "Reactor Netty",
                HERE + "ReactorNettyHandlers",
                Hook.on("reactor.netty.http.client.HttpConnectionProvider", "acquire", "acquire"))
            .recognizedBy("reactor.netty.http.client.HttpClientConnect")
            .usingSocketsIn(
                "reactor.netty.http.client.", "reactor.left.httpCodec", "reactor.left.h2"),
        HookSet.of(
            "Reactor Netty's bodies",
            HERE + "InboundHandlers",
            Hook.on("reactor.netty.channel.ChannelOperations", "receiveObject()", "receive")),
        HookSet.of(
            "Reactor Netty (for guards)",
            HERE + "ReactorNettyGuards",
            Hook.on(
                "reactor.netty.http.client.HttpClientConnect$MonoHttpConnect",
                "subscribe",
                "subscribe")));
  }
}
