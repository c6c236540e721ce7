package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/** Forces or resets the breakers of the targets that match a pattern. */
public record BreakerChange(String target, Action action, @Nullable String note) {
  public BreakerChange {
    target = Checks.text("target", target);
    Checks.present("action", action);
    note = Checks.optionalText("note", note);
  }

  /** What to do to a breaker. */
  public enum Action {
    /** Hold it open until it is reset. */
    OPEN,
    /** Hold it closed until it is reset. */
    CLOSE,
    /** Let it judge again, closed and with an empty window. */
    RESET
  }
}
