package dev.fusebox.clients.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.clients.Agent;
import dev.fusebox.clients.Futures;
import dev.fusebox.clients.Subject;
import dev.fusebox.clients.Trouble;
import dev.fusebox.control.FaultSpec;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.EOFException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A client on Netty, with one event loop for all its connections. */
@SuppressWarnings({"deprecation", "FutureReturnValueIgnored"}) // The groups that Netty 4.1 has too.
public class NettyIT implements TcpSuite {
  static final ThreadFactory DAEMONS = new DefaultThreadFactory("client", true);
  private static final EventLoopGroup LOOP = new NioEventLoopGroup(1, DAEMONS);

  Bootstrap transport() {
    return new Bootstrap().group(LOOP).channel(NioSocketChannel.class);
  }

  private static final class Reader extends SimpleChannelInboundHandler<ByteBuf> {
    volatile CompletableFuture<Void> reply = new CompletableFuture<>();

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
      if (bytes.toString(US_ASCII).contains("fine")) {
        reply.complete(null);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      reply.completeExceptionally(cause);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      reply.completeExceptionally(new EOFException());
    }
  }

  @Override
  public Client client(Duration timeout) {
    return new Client() {
      private Channel channel;
      private Reader reader;

      @Override
      public void exchange(InetSocketAddress server) throws Exception {
        if (channel == null || !channel.isActive()) {
          connect(server);
        }
        reader.reply = new CompletableFuture<>();
        channel.writeAndFlush(Unpooled.wrappedBuffer(TcpSuite.request()));
        Futures.get(reader.reply.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS));
      }

      private void connect(InetSocketAddress server) throws Exception {
        reader = new Reader();
        try {
          channel = transport().handler(reader).connect(server).sync().channel();
        } catch (Exception e) {
          // Netty's own subclass is private, and adds only the address.
          throw e instanceof ConnectException ? new ConnectException(e.getMessage()) : e;
        }
      }

      @Override
      public void close() {
        if (channel != null) {
          channel.close().awaitUninterruptibly();
        }
      }
    };
  }

  /** An event loop sees at once that an outage has closed its connection. An error closes none. */
  @Override
  public Class<?> errorOnceConnected(Trouble trouble) {
    return trouble == Trouble.DOWN ? SocketException.class : null;
  }

  @Test
  void aHangLeavesTheEventLoopFreeForOtherConnections() throws Exception {
    try (Subject hung = open(false, PATIENT);
        Subject other = open(false, PATIENT)) {
      Future<String> held;
      try (Agent.Lease unused = Agent.inject(FaultSpec.on(hung.target()).hang(true))) {
        held = THREADS.submit(hung::call);
        Agent.eventually(() -> assertThat(hung.received()).isOne());

        assertThat(other.call()).isEqualTo("fine");
        assertThat(held).isNotDone();
      }
      assertThat(held.get()).isEqualTo("fine");
    }
  }
}
