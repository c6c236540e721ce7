package dev.fusebox.integrations.client.reactornetty;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Reactor Netty's HTTP client is hooked. */
public final class ReactorNettyHooks {

  private ReactorNettyHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Reactor Netty",
                "dev.fusebox.integrations.client.reactornetty.ReactorNettyHandlers",
                Hook.on("reactor.netty.http.client.HttpConnectionProvider", "acquire", "acquire"))
            .recognizedBy("reactor.netty.http.client.HttpClientConnect")
            .usingSocketsIn(
                "reactor.netty.http.client.", "reactor.left.httpCodec", "reactor.left.h2"),
        HookSet.of(
            "Reactor Netty's bodies",
            "dev.fusebox.integrations.client.reactornetty.InboundHandlers",
            Hook.on("reactor.netty.channel.ChannelOperations", "receiveObject()", "receive")),
        HookSet.of(
            "Reactor Netty (for guards)",
            "dev.fusebox.integrations.client.reactornetty.ReactorNettyGuards",
            Hook.on(
                "reactor.netty.http.client.HttpClientConnect$MonoHttpConnect",
                "subscribe",
                "subscribe")));
  }
}
