package dev.fusebox.agent.start;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fusebox.core.AgentThread;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/**
 * Loads and verifies, on a second processor, the classes that the first guarded method will need,
 * which is most of the agent's start-up time. {@code scripts/record-preload} writes the list, last
 * needed first, so that this thread and the main one meet in the middle.
 */
final class Preloader implements Runnable {
  private Preloader() {}

  /** Starts it if there is a processor to spare. The thread ends by itself. */
  static Thread start() {
    Thread thread = new AgentThread("preload", new Preloader());
    if (Runtime.getRuntime().availableProcessors() > 1) {
      thread.start();
    }
    return thread;
  }

  @Override
  public void run() {
    try (BufferedReader names =
        new BufferedReader(
            new InputStreamReader(
                requireNonNull(Preloader.class.getResourceAsStream("preload.txt")), UTF_8))) {
      for (String name = names.readLine(); name != null; name = names.readLine()) {
        link(name);
      }
    } catch (IOException e) {
      // The classes load when they are needed.
    }
  }

  @SuppressWarnings("ReturnValueIgnored") // Reflection is the one way to link without initialising.
  private static void link(String name) {
    try {
      Class.forName(name, false, Preloader.class.getClassLoader()).getConstructors();
    } catch (ClassNotFoundException | LinkageError e) {
      // The list is out of date, which costs only time.
    }
  }
}
