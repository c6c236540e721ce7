package dev.fusebox.lab.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.lab.load.http.Client;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Answers one request on loopback. The generator's first exchange loads hundreds of classes, and
 * has it here so that the time is not charged to the application.
 */
final class WarmUpServer implements Load.Listener {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final byte[] REPLY =
      "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok".getBytes(UTF_8);

  private final CountDownLatch done = new CountDownLatch(1);

  private WarmUpServer() {}

  static void warmUp(Client client) {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
      new DaemonThreads("load-echo").newThread(() -> answer(server)).start();
      WarmUpServer echo = new WarmUpServer();
      LoadRequest request =
          LoadRequest.get("http://127.0.0.1:" + server.socket().getLocalPort() + "/");
      new Sender(client, request).send(0, System.nanoTime(), 0, PATIENCE, echo);
      echo.done.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (IOException e) {
      // Without loopback the first real request pays for the loading.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void answer(ServerSocketChannel server) {
    try (SocketChannel client = server.accept()) {
      client.read(ByteBuffer.allocate(1024));
      client.write(ByteBuffer.wrap(REPLY));
    } catch (IOException e) {
      // The exchange fails, which ends the wait as an answer would.
    }
  }

  @Override
  public void answered(LoadResult answer) {
    done.countDown();
  }
}
