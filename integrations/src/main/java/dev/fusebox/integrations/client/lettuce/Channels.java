package dev.fusebox.integrations.client.lettuce;

import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.ConnectCalls.Waiter;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Attachments;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/**
 * Lettuce's connections. When a fault takes their server down they are closed and cannot be opened,
 * and Lettuce does the rest by its own options: it queues or rejects commands, and reconnects.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Lettuce watches its channels itself.
final class Channels {
  private final ClientCalls calls;
  private final ConnectCalls connects;
  private final Attachments<Channel, Boolean> known = new Attachments<>();
  private final Runnable onDown = this::closeThoseThatAreDown;

  Channels(ClientCalls calls, ConnectCalls connects) {
    this.calls = calls;
    this.connects = connects;
    connects.downFaults().onStart(onDown);
  }

  Target target(SocketAddress address) {
    String name =
        address instanceof InetSocketAddress server
            ? ClientCalls.address(server)
            : address.toString();
    return calls.target("redis:" + name);
  }

  void add(Channel channel) {
    known.put(channel, true);
  }

  /** Takes a channel that is about to connect. */
  void registered(Channel channel) {
    add(channel);
    channel.pipeline().addLast(new Connect());
  }

  private void closeThoseThatAreDown() {
    for (Object key : known.keys()) {
      Channel channel = (Channel) key;
      SocketAddress address = channel.isActive() ? channel.remoteAddress() : null;
      if (address != null && connects.isDown(target(address))) {
        channel.close();
      }
    }
  }

  /** Sees a channel's one attempt to connect, and then leaves its pipeline. */
  private final class Connect extends ChannelOutboundHandlerAdapter {
    @Override
    public void connect(
        ChannelHandlerContext context,
        SocketAddress remote,
        SocketAddress local,
        ChannelPromise promise) {
      long began = calls.timer().nanoTime();
      promise.addListener(
          done -> {
            if (!done.isSuccess() && !done.isCancelled()) {
              connects.failed(target(remote), Waiter.NOBODY, began, done.cause());
            }
          });
      if (connects.downFaults().any() && connects.isDown(target(remote))) {
        promise.tryFailure(WireErrors.refused());
      } else {
        context.connect(remote, local, promise);
      }
      if (!context.isRemoved()) {
        context.pipeline().remove(this);
      }
    }
  }
}
