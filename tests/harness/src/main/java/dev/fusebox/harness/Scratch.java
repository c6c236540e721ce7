package dev.fusebox.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Folders and ports for one test run. */
public final class Scratch {
  private static final int FIRST_PORT = 12_000;
  private static final int PORTS = 20_000;

  /** Starts anywhere, so that JVMs that run side by side keep out of each other's way. */
  private static final AtomicInteger nextPort =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(PORTS));

  private Scratch() {}

  /** A new, empty folder that is deleted when the test JVM exits. */
  public static Path folder() {
    try {
      Path folder = Files.createTempDirectory("fusebox-test");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A free loopback port that this JVM has not been given before. The system's own choice, port 0,
   * repeats itself within a hundred servers or so, and an agent would count two servers on one port
   * as one target. These ports also lie below those that the system chooses from, so no connection
   * takes one while its server starts or restarts.
   */
  public static int freePort() {
    for (int tries = 0; tries < PORTS; tries++) {
      int port = FIRST_PORT + nextPort.getAndIncrement() % PORTS;
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (IOException taken) {
        // Try the next.
      }
    }
    throw new IllegalStateException("No loopback port is free from " + FIRST_PORT + " up.");
  }

  private static void delete(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException | UncheckedIOException e) {
      // A server that is just stopping removes files too. What is left is in the temporary folder.
    }
  }
}
