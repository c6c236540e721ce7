package dev.fusebox.core;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The agent's messages, on standard error. It uses no logging framework, since starting one would
 * take that choice from the application.
 *
 * <p>Standard error may be a pipe that nobody reads, so no caller writes to it. Lines wait in a
 * bounded queue for a thread that lives only while there are some. If the JVM exits meanwhile, it
 * gives that thread a second to finish.
 */
public final class Log {
  private static final int MAX_WAITING = 2_000;
  private static final long EXIT_WAIT_MILLIS = 1_000;
  private static final String PREFIX = "[fusebox] ";

  /** The lines to print, oldest first. It is also the lock for the other two fields. */
  private static final ArrayDeque<String> waiting = new ArrayDeque<>();

  private static long dropped;
  private static boolean writing;

  private Log() {}

  /** Prints one line. Control characters become spaces, so users' text cannot forge a line. */
  public static void info(String message) {
    StringBuilder line = new StringBuilder(PREFIX);
    for (int i = 0; i < message.length(); i++) {
      char c = message.charAt(i);
      line.append(Character.isISOControl(c) ? ' ' : c);
    }
    synchronized (waiting) {
      if (waiting.size() < MAX_WAITING) {
        waiting.add(line.toString());
      } else {
        dropped++;
      }
      if (!writing) {
        writing = startWriter();
      }
    }
  }

  public static void warn(String message) {
    info("WARNING: " + message);
  }

  private static boolean startWriter() {
    try {
      new Writer().start();
      return true;
    } catch (OutOfMemoryError noThread) {
      // The line stays in the queue, and the next message tries again.
      return false;
    }
  }

  /** The next line to print. With none, the writer must end. */
  private static @Nullable String next() {
    synchronized (waiting) {
      String line = waiting.poll();
      if (line == null && dropped > 0) {
        line = PREFIX + "WARNING: " + dropped + " lines were dropped, as standard error was full.";
        dropped = 0;
      }
      writing = line != null;
      return line;
    }
  }

  /** Prints until the queue is empty. */
  private static final class Writer implements Runnable {
    private final Thread thread = new AgentThread("log", this);
    private final Thread exitHook = new AgentThread("log-exit", new AwaitEnd(thread));

    void start() {
      thread.start();
      try {
        Runtime.getRuntime().addShutdownHook(exitHook);
      } catch (IllegalStateException | SecurityException | OutOfMemoryError noHook) {
        // The lines are printed all the same, unless the JVM halts first.
      }
    }

    @Override
    public void run() {
      while (printNext()) {}
      try {
        // A hook that stayed would keep the agent's classes after a detach.
        Runtime.getRuntime().removeShutdownHook(exitHook);
      } catch (IllegalStateException | SecurityException exiting) {
        // The hook is running, or was never added.
      }
    }

    private static boolean printNext() {
      try {
        String line = next();
        if (line == null) {
          return false;
        }
        System.err.println(line);
      } catch (RuntimeException | Error e) {
        // The stream is the application's, and memory may be short. Only this line is lost.
      }
      return true;
    }
  }

  private record AwaitEnd(Thread writer) implements Runnable {
    @Override
    public void run() {
      try {
        writer.join(EXIT_WAIT_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
