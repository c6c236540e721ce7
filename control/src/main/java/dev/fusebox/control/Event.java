package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/**
 * Something that changed.
 *
 * @param seq rises by one for each event of an instance, from 1
 * @param target a target's name, the pattern of a fault or setting, or null
 * @param message a sentence, with the reason or the note
 * @param instance in a fleet, the member that it came from; otherwise null
 */
public record Event(
    long seq,
    long time,
    @Nullable String target,
    Type type,
    String message,
    @Nullable String instance) {
  /** What an event is about. */
  public enum Type {
    BREAKER_OPENED,
    BREAKER_HALF_OPENED,
    BREAKER_CLOSED,
    FAULT_ADDED,
    FAULT_ENDED,
    STOP_ALL,
    SETTING,
    SWITCH,
    CONFIG,
    REDIS,
    PROBLEM,
    INSTANCE
  }
}
