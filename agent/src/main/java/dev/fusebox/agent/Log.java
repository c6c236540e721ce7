package dev.fusebox.agent;

/**
 * The agent's messages, on standard error. It uses no logging framework, since starting one would
 * take that choice from the application.
 */
public final class Log {
  private Log() {}

  /** Prints one line. Control characters become spaces, so users' text cannot forge a line. */
  public static void info(String message) {
    StringBuilder line = new StringBuilder("[fusebox] ");
    for (int i = 0; i < message.length(); i++) {
      char c = message.charAt(i);
      line.append(Character.isISOControl(c) ? ' ' : c);
    }
    System.err.println(line);
  }

  public static void warn(String message) {
    info("WARNING: " + message);
  }
}
