package dev.fusebox.agent.client;

import dev.fusebox.agent.hook.Hook;
import dev.fusebox.agent.hook.HookSet;
import java.util.List;

/** Where sockets and the HTTP clients that are not built on Netty are hooked. */
final class HttpHooks {
  private static final String HERE = "dev.fusebox.agent.client.";

  private static final HookSet SOCKETS =
      HookSet.of(
          "the JDK's sockets",
          HERE + "socket.SocketHandlers",
          Hook.on("sun.nio.ch.NioSocketImpl", "connect(Ljava/net/SocketAddress;I)", "connect"),
          Hook.on("java.net.Socket$SocketInputStream", "read([BII)", "read"),
          Hook.on("java.net.Socket$SocketInputStream", "available()", "available"),
          Hook.on("java.net.Socket$SocketOutputStream", "write([BII)", "write"));

  private HttpHooks() {}

  static List<HookSet> sets() {
    return List.of(SOCKETS);
  }

  static void loadSocketClasses() {
    for (Hook hook : SOCKETS.hooks()) {
      Class.forName(Object.class.getModule(), hook.type());
    }
  }
}
