package dev.fusebox.clients.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.Subject;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.Scratch;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A client on a {@link SocketChannel} that does not block, and a selector. */
public class SelectorIT implements TcpSuite {
  @Override
  public Client client(Duration timeout) {
    return new Client() {
      private Selector selector;
      private SocketChannel channel;

      @Override
      public void exchange(InetSocketAddress server) throws IOException {
        long end = System.nanoTime() + timeout.toNanos();
        if (channel == null || !channel.isOpen()) {
          selector = Selector.open();
          channel = SocketChannel.open();
          channel.configureBlocking(false);
          for (channel.connect(server); !channel.finishConnect(); ) {
            await(SelectionKey.OP_CONNECT, end);
          }
        }
        channel.write(new ByteBuffer[] {TcpSuite.request()});
        for (String reply = ""; !reply.contains("fine"); ) {
          await(SelectionKey.OP_READ, end);
          ByteBuffer bytes = ByteBuffer.allocate(1024);
          if (channel.read(bytes) < 0) {
            throw new EOFException();
          }
          reply += US_ASCII.decode(bytes.flip());
        }
      }

      /** It trusts the selector, so a reply whose delay ends unannounced is never read. */
      private void await(int operation, long end) throws IOException {
        channel.register(selector, operation);
        while (selector.select(Math.max(1, (end - System.nanoTime()) / 1_000_000)) == 0) {
          if (System.nanoTime() - end >= 0) {
            throw new SocketTimeoutException();
          }
        }
        selector.selectedKeys().clear();
      }

      @Override
      public void close() throws IOException {
        if (channel != null) {
          channel.close();
          selector.close();
        }
      }
    };
  }

  /** Both ends of a connection, and a selector that watches the client's for input. */
  private static final class Pair implements AutoCloseable {
    final InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Scratch.freePort());
    final String target = "tcp:" + address.getHostString() + ":" + address.getPort();
    final ServerSocketChannel server = ServerSocketChannel.open().bind(address);
    final SocketChannel client = SocketChannel.open(address);
    final SocketChannel peer = server.accept();
    final Selector selector = Selector.open();

    Pair() throws IOException {
      client.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      peer.write(ByteBuffer.allocate(1));
      assertThat(nextRead()).isOne();
    }

    int nextRead() throws IOException {
      while (selector.select() == 0) {
        // A fault wakes the selector whenever it changes what that must watch.
      }
      selector.selectedKeys().clear();
      return client.read(ByteBuffer.allocate(8));
    }

    @Override
    public void close() throws IOException {
      try (server;
          client;
          peer) {
        selector.close();
      }
    }
  }

  @Test
  @Tag(DeadlineSuite.TAG)
  void aHeldReplyNeitherBlocksTheSelectorsThreadNorMakesItSpin() throws Exception {
    try (Pair pair = new Pair()) {
      try (Agent.Lease unused = Agent.inject(FaultSpec.on(pair.target).hang(true))) {
        pair.client.write(ByteBuffer.allocate(1));
        pair.peer.write(ByteBuffer.allocate(3));

        assertThat(pair.nextRead()).isZero();
        for (int i = 0; i < 3; i++) {
          assertThat(pair.selector.select(10)).isZero();
        }
        assertThat(pair.client.keyFor(pair.selector).interestOps()).isEqualTo(SelectionKey.OP_READ);
      }
      assertThat(pair.nextRead()).isEqualTo(3);
      assertThat(Agent.targets("tcp:*:" + pair.client.socket().getLocalPort()))
          .as("the accepted end")
          .isEmpty();
    }
  }

  @Test
  void aDelayedErrorSendsNothingAndComesFromTheRead() throws Exception {
    try (Pair pair = new Pair();
        Agent.Lease unused =
            Agent.inject(FaultSpec.on(pair.target).delay(Duration.ofMillis(50)).naturalError())) {
      assertThat(pair.client.write(ByteBuffer.allocate(5))).isEqualTo(5);

      assertThatThrownBy(pair::nextRead).isInstanceOf(SocketException.class);
      assertThat(pair.peer.read(ByteBuffer.allocate(8))).isEqualTo(-1);
    }
  }

  @Test
  void anOutageWakesAnIdleConnectionsSelector() throws Exception {
    try (Pair pair = new Pair();
        Agent.Lease unused = Agent.inject(FaultSpec.on(pair.target).down(true))) {
      assertThat(pair.nextRead()).isEqualTo(-1);
    }
  }

  @Test
  void aGuardThatCannotApplyIsListed() throws Exception {
    try (Subject subject = open(false, PATIENT);
        var unused = Agent.guard(subject.target(), "timeout.value=1s")) {
      subject.call();

      assertThat(Agent.INSTANCE.status().problems())
          .anyMatch(problem -> problem.message().contains("its calls meet no guard"));
    }
  }
}
