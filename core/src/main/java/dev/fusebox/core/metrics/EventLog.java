package dev.fusebox.core.metrics;

import dev.fusebox.control.Event;
import dev.fusebox.core.Log;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest events. Each is also printed, except breaker transitions beyond ten a second. */
public final class EventLog {
  private static final int CAPACITY = 2_000;
  private static final int MAX_MESSAGE = 2_000;
  private static final int TRANSITIONS_PRINTED_A_SECOND = 10;

  private final ArrayDeque<Event> events = new ArrayDeque<>();
  private long lastSeq;
  private long second;
  private int transitions;
  private final int capacity;
  private final String prefix;

  /** The log of a whole instance, which keeps 2,000 events. */
  public EventLog() {
    this(CAPACITY, "");
  }

  /** A log that keeps so many events, and prints each after a prefix. */
  public EventLog(int capacity, String prefix) {
    this.capacity = capacity;
    this.prefix = prefix;
  }

  /** Adds an event about a target, a pattern, or (with null) the whole instance. */
  public void add(@Nullable String target, Event.Type type, String message) {
    String text =
        message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE) + "..." : message;
    if (!keep(target, type, text)) {
      return;
    }
    String said =
        switch (type) {
          case BREAKER_OPENED -> "the breaker opened: " + text;
          case BREAKER_HALF_OPENED -> "the breaker is half-open: " + text;
          case BREAKER_CLOSED -> "the breaker closed: " + text;
          default -> text;
        };
    String line = prefix + (target == null ? said : target + ": " + said);
    if (type == Event.Type.PROBLEM) {
      Log.warn(line);
    } else {
      Log.info(line);
    }
  }

  /** Keeps the event, and says whether to print it. */
  private synchronized boolean keep(@Nullable String target, Event.Type type, String message) {
    long time = System.currentTimeMillis();
    if (events.size() == capacity) {
      events.removeFirst();
    }
    events.addLast(new Event(++lastSeq, time, target, type, message, null));
    if (type != Event.Type.BREAKER_OPENED
        && type != Event.Type.BREAKER_HALF_OPENED
        && type != Event.Type.BREAKER_CLOSED) {
      return true;
    }
    transitions = time / 1000 == second ? transitions + 1 : 1;
    second = time / 1000;
    return transitions <= TRANSITIONS_PRINTED_A_SECOND;
  }

  /** The events kept whose sequence number is above the given one, oldest first. */
  public synchronized List<Event> after(long seq) {
    return events.stream().filter(event -> event.seq() > seq).toList();
  }
}
