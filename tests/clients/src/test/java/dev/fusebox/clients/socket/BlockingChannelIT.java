package dev.fusebox.clients.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.GuardsSuite;
import dev.fusebox.clients.Trouble;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** A client on a blocking {@link SocketChannel}, which takes guards as a socket does. */
public class BlockingChannelIT implements TcpSuite, DeadlineSuite, GuardsSuite {
  @Override
  public Client client(Duration timeout) {
    return new Client() {
      private SocketChannel channel;

      @Override
      public void exchange(InetSocketAddress server) throws IOException {
        if (channel == null || !channel.isOpen()) {
          channel = SocketChannel.open(server);
          channel.socket().setSoTimeout((int) timeout.toMillis());
        }
        channel.write(TcpSuite.request());
        for (String reply = ""; !reply.contains("fine"); ) {
          byte[] bytes = new byte[1024];
          // Only the channel's stream can time out, so that is used where the timeout matters.
          int count =
              timeout.compareTo(Trouble.TOO_SLOW.delay) < 0
                  ? channel.socket().getInputStream().read(bytes)
                  : channel.read(ByteBuffer.wrap(bytes));
          if (count < 0) {
            throw new EOFException();
          }
          reply += new String(bytes, 0, count, US_ASCII);
        }
      }

      @Override
      public void close() throws IOException {
        if (channel != null) {
          channel.close();
        }
      }
    };
  }

  @Override
  public Class<? extends Exception> refusal() {
    return SocketException.class;
  }

  @Override
  public Class<? extends Exception> timeout() {
    return SocketTimeoutException.class;
  }
}
