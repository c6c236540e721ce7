package dev.fusebox.clients;

import dev.fusebox.harness.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;

/**
 * Gives a shared server a port that is one subject's alone, and makes it really misbehave there. It
 * cannot read TLS, so it knows a reply from a handshake by the server's own count of requests.
 */
public final class Relay implements AutoCloseable {
  private record Spell(
      Trouble trouble, int receivedBefore, AtomicBoolean cast, CountDownLatch over) {}

  private final int serverPort;
  private final IntSupplier received;
  private final Set<SocketChannel> connections = ConcurrentHashMap.newKeySet();
  private final int port = Scratch.freePort();
  private volatile ServerSocketChannel listening;
  private volatile CompletableFuture<Void> accepting;
  private volatile Spell spell;

  public Relay(int serverPort, IntSupplier received) throws IOException {
    this.serverPort = serverPort;
    this.received = received;
    listen();
  }

  public int port() {
    return port;
  }

  private void listen() throws IOException {
    ServerSocketChannel server =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    listening = server;
    accepting = CompletableFuture.runAsync(() -> accept(server), FidelitySuite.THREADS);
  }

  private void accept(ServerSocketChannel server) {
    try {
      while (true) {
        SocketChannel client = server.accept();
        connections.add(client);
        SocketChannel backend =
            SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort));
        client.setOption(StandardSocketOptions.TCP_NODELAY, true);
        backend.setOption(StandardSocketOptions.TCP_NODELAY, true);
        FidelitySuite.THREADS.execute(() -> copyRequests(client, backend));
        FidelitySuite.THREADS.execute(() -> copyReplies(backend, client));
      }
    } catch (IOException closed) {
      // The relay is down.
    }
  }

  /** A busy server does not notice that its client has left, so this only passes the end on. */
  private static void copyRequests(SocketChannel client, SocketChannel backend) {
    ByteBuffer bytes = ByteBuffer.allocate(16 * 1024);
    try {
      try {
        // A read that was waiting when the relay went down can still return bytes.
        while (client.read(bytes.clear()) >= 0 && client.isOpen()) {
          backend.write(bytes.flip());
        }
      } finally {
        backend.shutdownOutput();
      }
    } catch (IOException ended) {
      // The replies end next, which closes both.
    }
  }

  private void copyReplies(SocketChannel backend, SocketChannel client) {
    ByteBuffer bytes = ByteBuffer.allocate(16 * 1024);
    try (backend;
        client) {
      while (backend.read(bytes.clear()) >= 0) {
        Spell now = spell;
        if (now != null && received.getAsInt() > now.receivedBefore && !now.cast.getAndSet(true)) {
          if (now.trouble == Trouble.RESET) {
            client.setOption(StandardSocketOptions.SO_LINGER, 0);
            return;
          }
          boolean unused = now.over.await(now.trouble.delay.toMillis(), TimeUnit.MILLISECONDS);
        }
        client.write(bytes.flip());
      }
    } catch (IOException | InterruptedException ended) {
      // One side has gone, and the other follows.
    }
  }

  public void misbehave(Trouble trouble) {
    spell = new Spell(trouble, received.getAsInt(), new AtomicBoolean(), new CountDownLatch(1));
    if (trouble == Trouble.DOWN) {
      close();
    }
  }

  public void recover() throws IOException {
    Spell ended = spell;
    spell = null;
    ended.over.countDown();
    if (ended.trouble == Trouble.DOWN) {
      listen();
    }
  }

  @Override
  public void close() {
    try {
      listening.close();
      // A closed port still takes connections until the thread that waits on it has woken.
      accepting.join();
      for (SocketChannel connection : connections) {
        connection.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
