package dev.fusebox.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** Folders and ports for one test run. */
public final class Scratch {
  private static final int FIRST_PORT = 12_000;
  private static final int PORTS = 20_000;
  private static final int BLOCK = 100;

  /** Test JVMs run side by side, so each owns a block of ports by listening on its first. */
  private static final List<ServerSocket> blocks = new ArrayList<>();

  /** Starts anywhere, so that JVMs that run side by side keep out of each other's way. */
  private static int nextPort = BLOCK * ThreadLocalRandom.current().nextInt(PORTS / BLOCK);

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
  public static synchronized int freePort() {
    for (int tries = 0; tries < PORTS; tries++) {
      int port = FIRST_PORT + nextPort++ % PORTS;
      boolean startsBlock = port % BLOCK == 0;
      try {
        ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
        if (!startsBlock) {
          socket.close();
          return port;
        }
        blocks.add(socket);
      } catch (IOException taken) {
        nextPort += startsBlock ? BLOCK - 1 : 0;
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
