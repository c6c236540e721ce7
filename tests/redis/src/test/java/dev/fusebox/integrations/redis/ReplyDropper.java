package dev.fusebox.integrations.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;

/** A proxy that forwards the first request with some text in it, and hangs up on the reply. */
final class ReplyDropper implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
  private final AtomicBoolean dropped = new AtomicBoolean();
  private final String text;

  ReplyDropper(int redisPort, String text) throws IOException {
    this.text = text;
    new Thread(() -> accept(redisPort)).start();
  }

  String url() {
    return "redis://127.0.0.1:" + listener.getLocalPort();
  }

  private void accept(int redisPort) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(LOOPBACK, redisPort);
        AtomicBoolean doomed = new AtomicBoolean();
        new Thread(() -> forward(client, server, doomed, true)).start();
        new Thread(() -> forward(server, client, doomed, false)).start();
      }
    } catch (IOException e) {
      // The proxy was closed.
    }
  }

  private void forward(Socket from, Socket to, AtomicBoolean doomed, boolean requests) {
    try (from;
        to) {
      byte[] buffer = new byte[65_536];
      int length;
      while ((length = from.getInputStream().read(buffer)) > 0 && (requests || !doomed.get())) {
        if (new String(buffer, 0, length, ISO_8859_1).contains(text) && !dropped.getAndSet(true)) {
          doomed.set(true);
        }
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException e) {
      // The other direction hung up.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
