package dev.fusebox.integrations.client.socket;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/**
 * Where the JDK's sockets are hooked, and its channels, which a deadline's interrupt must not
 * close.
 */
public final class SocketHooks {
  private static final String HERE = "dev.fusebox.integrations.client.socket.";
  private static final String CHANNEL = "java.nio.channels.spi.AbstractInterruptibleChannel";
  private static final String SOCKET_CHANNEL = "sun.nio.ch.SocketChannelImpl";

  private SocketHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        sockets(),
        HookSet.of(
            "the JDK's socket channels",
            HERE + "SocketChannelHandlers",
            Hook.on(SOCKET_CHANNEL, "connect", "connect"),
            Hook.on(SOCKET_CHANNEL, "blockingConnect(Ljava/net/SocketAddress;J)", "connect"),
            Hook.on(SOCKET_CHANNEL, "finishConnect", "finishConnect"),
            Hook.on(SOCKET_CHANNEL, "write", "write"),
            Hook.on(SOCKET_CHANNEL, "blockingWriteFully([BII)", "write"),
            Hook.on(SOCKET_CHANNEL, "read", "read"),
            Hook.on(SOCKET_CHANNEL, "blockingRead([BIIJ)", "readStream"),
            Hook.on(SOCKET_CHANNEL, "translateInterestOps", "interest"),
            Hook.on(SOCKET_CHANNEL, "implCloseSelectableChannel", "close")),
        HookSet.of(
            "the JDK's TLS sockets",
            HERE + "TlsHandlers",
            Hook.on("sun.security.ssl.SSLSocketImpl$AppOutputStream", "write([BII)", "write")),
        HookSet.of(
            "the JDK's channels",
            HERE + "ChannelHandlers",
            Hook.on(CHANNEL, "begin()", "begin"),
            Hook.on(CHANNEL, "end(Z)", "end"),
            Hook.on("java.util.concurrent.FutureTask", "cancel(Z)", "cancel")));
  }

  /** Loads the JDK's socket classes, which has them hooked. */
  public static void loadSocketClasses() {
    for (Hook hook : sockets().hooks()) {
      Class.forName(Object.class.getModule(), hook.type());
    }
  }

  private static HookSet sockets() {
    return HookSet.of(
        "the JDK's sockets",
        HERE + "SocketHandlers",
        Hook.on("sun.nio.ch.NioSocketImpl", "connect(Ljava/net/SocketAddress;I)", "connect"),
        Hook.on("sun.nio.ch.NioSocketImpl", "close()", "close"),
        Hook.on("java.net.Socket$SocketInputStream", "read([BII)", "read"),
        Hook.on("java.net.Socket$SocketInputStream", "available()", "available"),
        Hook.on("java.net.Socket$SocketOutputStream", "write([BII)", "write"));
  }
}
