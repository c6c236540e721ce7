package dev.fusebox.clients;

import dev.fusebox.harness.RedisServer;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/** For {@link CallCost}: the shortest round trip of each kind of {@code tcp:} client, to Redis. */
final class Pings {
  private static final byte[] PING = "PING\r\n".getBytes(StandardCharsets.US_ASCII);

  private final InetSocketAddress server =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), RedisServer.start().port());
  private final ByteBuffer pong = ByteBuffer.allocate(16);

  Callable<?> onSocket() throws IOException {
    Socket socket = new Socket(server.getAddress(), server.getPort());
    return () -> {
      socket.getOutputStream().write(PING);
      return socket.getInputStream().read(pong.array());
    };
  }

  Callable<?> onBlockingChannel() throws IOException {
    SocketChannel channel = SocketChannel.open(server);
    return () -> {
      channel.write(ByteBuffer.wrap(PING));
      return channel.read(pong.clear());
    };
  }

  Callable<?> onSelector() throws IOException {
    SocketChannel channel = SocketChannel.open(server);
    Selector selector = Selector.open();
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    return () -> {
      channel.write(ByteBuffer.wrap(PING));
      selector.select(ready -> {});
      return channel.read(pong.clear());
    };
  }

  Callable<?> onNetty() throws InterruptedException {
    Semaphore replies = new Semaphore(0);
    Channel channel =
        new Bootstrap()
            .group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
            .channel(NioSocketChannel.class)
            .handler(
                new SimpleChannelInboundHandler<ByteBuf>() {
                  @Override
                  protected void channelRead0(ChannelHandlerContext context, ByteBuf reply) {
                    replies.release();
                  }
                })
            .connect(server)
            .sync()
            .channel();
    return () -> {
      Object written = channel.writeAndFlush(Unpooled.wrappedBuffer(PING));
      replies.acquire();
      return written;
    };
  }
}
