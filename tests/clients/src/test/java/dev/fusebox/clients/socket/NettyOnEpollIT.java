package dev.fusebox.clients.socket;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollSocketChannel;
import org.junit.jupiter.api.condition.EnabledIf;

/** The same on Netty's native transport, which Reactor Netty brings for Linux on x86. */
@EnabledIf("io.netty.channel.epoll.Epoll#isAvailable")
@SuppressWarnings("deprecation") // The group that Netty 4.1 has too.
public class NettyOnEpollIT extends NettyIT {
  private static EventLoopGroup loop;

  private static synchronized EventLoopGroup loop() {
    if (loop == null) {
      loop = new EpollEventLoopGroup(1, DAEMONS);
    }
    return loop;
  }

  @Override
  Bootstrap transport() {
    return new Bootstrap().group(loop()).channel(EpollSocketChannel.class);
  }
}
