package dev.fusebox.agent.start;

import dev.fusebox.cli.options.DashboardPort;
import dev.fusebox.control.remote.InstanceFile;
import dev.fusebox.core.AgentThread;
import dev.fusebox.core.Log;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Tells where the dashboard listens: the log gets the bare URL, and only a terminal and the
 * instance file get the token. The file goes when this is closed, or when the JVM exits.
 */
final class Announcement implements AutoCloseable {
  private final Path home;
  private final long pid = ProcessHandle.current().pid();
  private final Thread onExit = new AgentThread("exit", this::withdraw);

  Announcement(Path home) {
    this.home = home;
  }

  /** Returns a warning if the instance file cannot be written. */
  @SuppressWarnings("SystemConsoleNull") // It is null on the Java versions that lack isTerminal.
  synchronized Optional<String> make(DashboardPort port) {
    try {
      Runtime.getRuntime().addShutdownHook(onExit);
    } catch (IllegalStateException exiting) {
      return Optional.empty();
    }
    Log.info("Dashboard: " + port.url() + " ('fusebox ps' gives a link with the token)");
    Console console = System.console();
    if (console != null && isTerminal(console)) {
      console.printf("[fusebox] Open %s%n", port.link());
    }
    try {
      new InstanceFile(pid, port.url(), port.token()).write(home);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          "Cannot write to the home folder, so commands will not find this agent by themselves ("
              + e
              + "). Set the option home to a writable folder, or get a link for --agent with"
              + " 'fusebox attach "
              + pid
              + "'.");
    }
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException exiting) {
      // The hook runs too, which does no harm.
    }
    withdraw();
  }

  /** Waits for {@link #make}, so that an exit at that moment leaves no file behind. */
  private synchronized void withdraw() {
    try {
      InstanceFile.delete(home, pid);
    } catch (IOException e) {
      // It was never written, or stays as a stale file, which commands pass over.
    }
  }

  /** From Java 22 a console may be a redirected stream, and a new method tells. */
  private static boolean isTerminal(Console console) {
    try {
      return Runtime.version().feature() < 22
          || (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }
}
