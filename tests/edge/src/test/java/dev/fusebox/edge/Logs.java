package dev.fusebox.edge;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Keeps the servers' warnings and errors off the console. They all log through the JDK. */
final class Logs extends Handler {
  static final Logs WARNINGS = new Logs();

  private final List<String> lines = new CopyOnWriteArrayList<>();

  private Logs() {
    LogManager.getLogManager().reset();
    Logger.getLogger("").addHandler(this);
  }

  /** What has been logged since the last call. */
  List<String> take() {
    List<String> taken = List.copyOf(lines);
    lines.removeAll(taken);
    return taken;
  }

  @Override
  public void publish(LogRecord record) {
    if (record.getLevel().intValue() >= Level.WARNING.intValue()) {
      lines.add(record.getLoggerName() + ": " + record.getMessage() + " " + record.getThrown());
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
