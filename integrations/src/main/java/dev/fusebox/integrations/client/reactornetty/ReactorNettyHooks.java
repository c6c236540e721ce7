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
            .recognizedBy("reactor.netty.http.client.HttpClientConnect"),
        HookSet.of(
            "Reactor Netty (for guards)",
            "dev.fusebox.integrations.client.reactornetty.ReactorNettyGuards",
            Hook.on(
                "reactor.netty.http.client.HttpClientConnect$MonoHttpConnect",
                "subscribe",
                "subscribe")));
  }
}
