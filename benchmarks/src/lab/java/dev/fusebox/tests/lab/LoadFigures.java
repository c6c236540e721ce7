package dev.fusebox.tests.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.Latency;
import dev.fusebox.lab.drill.engine.ClientOutcome;
import dev.fusebox.lab.drill.engine.Tally;
import dev.fusebox.lab.load.Load;
import dev.fusebox.lab.load.LoadGenerator;
import dev.fusebox.lab.load.LoadRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** The two programs of scripts/measure/load-generator: a server with known stalls, and the load. */
public final class LoadFigures {
  private static final byte[] REPLY =
      "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok".getBytes(UTF_8);

  private LoadFigures() {}

  /** Takes {@code serve STALL_MILLIS}, or {@code URL RATE:SECONDS...}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args[0].equals("serve")) {
      serve(Long.parseLong(args[1]));
      return;
    }
    try (Load load = new LoadGenerator()) {
      for (String step : Arrays.copyOfRange(args, 1, args.length)) {
        String[] parts = step.split(":", 2);
        if (!offer(load, args[0], Integer.parseInt(parts[0]), Integer.parseInt(parts[1]))
            && Integer.parseInt(parts[0]) > 10_000) {
          return;
        }
      }
    }
  }

  private static boolean offer(Load load, String url, int rate, int seconds)
      throws InterruptedException {
    Tally tally = new Tally(ClientOutcome::of);
    long began = System.nanoTime();
    load.offer(List.of(LoadRequest.get(url)), rate, Duration.ofSeconds(10), tally);
    Thread.sleep(seconds * 1000L);
    load.hold();
    double sent = tally.requests() * 1e9 / (System.nanoTime() - began);
    while (tally.pending() > 0) {
      Thread.sleep(10);
    }
    Latency latency = Latency.of(tally.latency());
    System.out.printf(
        "asked %d/s, sent %.0f/s, %s; p50 %.1f, p90 %.1f, p99 %.1f, max %.1f ms%s%n",
        rate,
        sent,
        tally.endings(),
        latency.p50(),
        latency.p90(),
        latency.p99(),
        latency.max(),
        tally.isBehind() ? "; FELL BEHIND" : "");
    return !tally.isBehind();
  }

  /** Answers each read with one reply, and does nothing for the first part of every second. */
  private static void serve(long stallMillis) throws IOException, InterruptedException {
    Selector selector = Selector.open();
    ServerSocketChannel server =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 4096);
    server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    System.out.println("http://127.0.0.1:" + server.socket().getLocalPort() + "/");
    ByteBuffer buffer = ByteBuffer.allocateDirect(4096);
    while (true) {
      selector.select();
      long stalled = stallMillis - System.currentTimeMillis() % 1000;
      if (stalled > 0) {
        Thread.sleep(stalled);
      }
      for (SelectionKey key : selector.selectedKeys()) {
        if (key.channel() instanceof SocketChannel client) {
          answer(client, buffer);
        } else {
          for (SocketChannel client = server.accept(); client != null; client = server.accept()) {
            client.configureBlocking(false).register(selector, SelectionKey.OP_READ);
          }
        }
      }
      selector.selectedKeys().clear();
    }
  }

  private static void answer(SocketChannel client, ByteBuffer buffer) throws IOException {
    try {
      if (client.read(buffer.clear()) < 0) {
        client.close();
      } else {
        client.write(buffer.clear().put(REPLY).flip());
      }
    } catch (IOException e) {
      client.close();
    }
  }
}
