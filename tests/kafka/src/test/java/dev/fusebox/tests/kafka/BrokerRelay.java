package dev.fusebox.tests.kafka;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.harness.Scratch;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.protocol.ApiKeys;

/**
 * Makes the broker really misbehave for the clients that come through it. It puts its own port in
 * the broker's replies, so that they keep coming.
 */
final class BrokerRelay implements AutoCloseable {
  /** What happens to one reply. */
  @FunctionalInterface
  interface Trouble {
    /** May wait, or change the reply. False cuts the connection in its place. */
    boolean pass(byte[] reply) throws InterruptedException;
  }

  private record Spell(ApiKeys request, Trouble trouble) {}

  private final int brokerPort;
  private final int port = Scratch.freePort();
  private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
  private volatile ServerSocket listening;
  private volatile CompletableFuture<Void> accepting;
  private volatile Spell spell;

  BrokerRelay(int brokerPort) throws IOException {
    this.brokerPort = brokerPort;
    listen();
  }

  int port() {
    return port;
  }

  void misbehave(ApiKeys request, Trouble trouble) {
    spell = new Spell(request, trouble);
  }

  /** Holds each reply to a kind of request. */
  void delay(ApiKeys request, Duration length) {
    misbehave(
        request,
        reply -> {
          Thread.sleep(length.toMillis());
          return true;
        });
  }

  void recover() throws IOException {
    spell = null;
    if (listening.isClosed()) {
      listen();
    }
  }

  private void listen() throws IOException {
    ServerSocket server = new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
    listening = server;
    accepting = CompletableFuture.runAsync(() -> accept(server), Topic.THREADS);
  }

  private void accept(ServerSocket server) {
    try {
      while (true) {
        Socket client = server.accept();
        connections.add(client);
        Socket broker = new Socket(InetAddress.getLoopbackAddress(), brokerPort);
        client.setTcpNoDelay(true);
        broker.setTcpNoDelay(true);
        Map<Integer, Short> asked = new ConcurrentHashMap<>();
        Topic.THREADS.execute(() -> copyRequests(client, broker, asked));
        Topic.THREADS.execute(() -> copyReplies(broker, client, asked));
      }
    } catch (IOException closed) {
      // The relay is down.
    }
  }

  /** A request starts with its kind, its version and the number that its reply starts with. */
  private static void copyRequests(Socket client, Socket broker, Map<Integer, Short> asked) {
    try (client;
        broker) {
      while (true) {
        byte[] request = read(client);
        asked.put(ByteBuffer.wrap(request).getInt(4), ByteBuffer.wrap(request).getShort());
        write(broker, request);
      }
    } catch (IOException ended) {
      // One side has gone, and the other follows.
    }
  }

  private void copyReplies(Socket broker, Socket client, Map<Integer, Short> asked) {
    try (broker;
        client) {
      while (true) {
        byte[] reply = read(broker);
        short kind = asked.remove(ByteBuffer.wrap(reply).getInt());
        Spell now = spell;
        if (now != null && now.request.id == kind && !now.trouble.pass(reply)) {
          return;
        }
        for (int at = indexOf(reply, address(brokerPort));
            at >= 0;
            at = indexOf(reply, address(brokerPort))) {
          ByteBuffer.wrap(reply).put(at, address(port));
        }
        write(client, reply);
      }
    } catch (IOException | InterruptedException ended) {
      // One side has gone, and the other follows.
    }
  }

  private static byte[] address(int port) {
    return ByteBuffer.allocate(13).put("127.0.0.1".getBytes(UTF_8)).putInt(port).array();
  }

  static int indexOf(byte[] message, byte[] part) {
    return new String(message, ISO_8859_1).indexOf(new String(part, ISO_8859_1));
  }

  private static byte[] read(Socket from) throws IOException {
    DataInputStream in = new DataInputStream(from.getInputStream());
    byte[] message = new byte[in.readInt()];
    in.readFully(message);
    return message;
  }

  private static void write(Socket to, byte[] message) throws IOException {
    to.getOutputStream()
        .write(ByteBuffer.allocate(4 + message.length).putInt(message.length).put(message).array());
  }

  /** Stops listening and cuts every connection, as a stopped broker does. */
  @Override
  public void close() throws IOException {
    listening.close();
    // A closed port still takes connections until the thread that waits on it has woken.
    accepting.join();
    for (Socket connection : connections) {
      connection.close();
    }
  }
}
