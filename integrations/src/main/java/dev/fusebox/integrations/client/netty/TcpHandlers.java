package dev.fusebox.integrations.client.netty;

import dev.fusebox.core.target.Targets;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.socket.Exchanges;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.HookedSockets;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@code tcp:} target of each outgoing Netty connection that no hooked client owns. The
 * hooks are on the head of the pipeline, which lies beneath TLS and above every transport, and run
 * on the channel's event loop. Nothing stays in a pipeline but while a fault holds a reply.
 */
public final class TcpHandlers implements Handlers {
  private final ClientCalls calls;
  private final ConnectCalls connects;
  private final HookedSockets hookedSockets;

  /** Empty for a hooked client's connection. */
  private final Attachments<Channel, Optional<TcpConnection>> connections = new Attachments<>();

  private final Runnable onDown = this::cutThoseThatAreDown;

  /** Until there has been one, reads need not look their channels up. */
  private volatile boolean anyTarget;

  public TcpHandlers(ClientCalls calls, Targets targets, HookedSockets hookedSockets) {
    this.calls = calls;
    this.connects = new ConnectCalls(targets, calls.timer());
    this.hookedSockets = hookedSockets;
    connects.downFaults().onStart(onDown);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "connect" -> (self, args) -> connect(channel(args), args);
      case "write" -> (self, args) -> write(channel(args), args);
      case "read" -> (self, args) -> answered(channel(args), null);
      case "failed" -> (self, args) -> answered(channel(args), (Throwable) args[1]);
      default -> (self, args) -> closed(channel(args));
    };
  }

  private static Channel channel(Object[] args) {
    return ((ChannelHandlerContext) args[0]).channel();
  }

  private @Nullable Exit connect(Channel channel, Object[] args) {
    TcpConnection connection = meet(channel, (SocketAddress) args[1]);
    return connection == null ? null : connection.connect(channel, (ChannelPromise) args[3]);
  }

  private @Nullable Exit write(Channel channel, Object[] args) {
    TcpConnection connection = meet(channel, null);
    return connection == null ? null : connection.write(channel, args[1], (ChannelPromise) args[2]);
  }

  private @Nullable Exit answered(Channel channel, @Nullable Throwable thrown) {
    TcpConnection connection = known(channel);
    if (connection != null) {
      connection.received(thrown);
    }
    return null;
  }

  private @Nullable Exit closed(Channel channel) {
    TcpConnection connection = known(channel);
    if (connection != null) {
      connection.closed();
    }
    return null;
  }

  private @Nullable TcpConnection known(Channel channel) {
    Optional<TcpConnection> known =
        anyTarget && channel.parent() == null ? connections.get(channel) : null;
    return known == null ? null : known.orElse(null);
  }

  /**
   * The channel's calls, if it is a target. One that was accepted has a parent, as a stream does.
   *
   * @param connectsTo null for a channel that has connected
   */
  private @Nullable TcpConnection meet(Channel channel, @Nullable SocketAddress connectsTo) {
    if (channel.parent() != null) {
      return null;
    }
    Optional<TcpConnection> known = connections.get(channel);
    if (known == null) {
      if (!(channel instanceof SocketChannel) || (connectsTo == null && !channel.isActive())) {
        return null;
      }
      known = Optional.empty();
      if ((connectsTo == null ? channel.remoteAddress() : connectsTo)
              instanceof InetSocketAddress server
          && !isHookedClients(channel)) {
        anyTarget = true;
        known = Optional.of(new TcpConnection(new Exchanges(calls, server)));
      }
      connections.put(channel, known);
    }
    return known.orElse(null);
  }

  /** An event loop's stack does not show whose connection this is, but the handlers do. */
  private boolean isHookedClients(Channel channel) {
    for (Map.Entry<String, ChannelHandler> link : channel.pipeline()) {
      Class<?> type = link.getValue().getClass();
      // Netty counts as a hooked client for the JDK's channels beneath it, and not for itself.
      if ((!type.getName().startsWith("io.netty.") && hookedSockets.areUsedBy(type))
          || hookedSockets.areUsedByHandlerNamed(link.getKey(), type)) {
        return true;
      }
    }
    return false;
  }

  private void cutThoseThatAreDown() {
    for (Object key : connections.keys()) {
      Channel channel = (Channel) key;
      TcpConnection connection = known(channel);
      if (connection != null && channel.isActive() && connects.isDown(connection.target())) {
        TcpConnection.cut(channel, null);
      }
    }
  }
}
