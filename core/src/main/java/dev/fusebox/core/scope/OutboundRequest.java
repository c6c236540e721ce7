package dev.fusebox.core.scope;

import java.util.function.Supplier;

/**
 * Something that a body sends to a dependency under a {@link Deadline}. Its effect and its text are
 * worked out only if the deadline passes.
 */
public final class OutboundRequest {
  /** What a request does to the dependency's data. */
  public enum Effect {
    /** Nothing: it reads, or it changes only the state of its own session. */
    READ,
    /** It changes or removes data, as giving a lock back does. So it may be clean-up. */
    WRITE,
    /** It adds data, sends a message or commits. That is never clean-up. */
    CREATE
  }

  private final String target;
  private final Supplier<Effect> effect;
  private final Supplier<String> text;

  /** Describes a request. One with the same target and text is a repeat of it. */
  public OutboundRequest(String target, Supplier<Effect> effect, Supplier<String> text) {
    this.target = target;
    this.effect = effect;
    this.text = text;
  }

  public Effect effect() {
    return effect.get();
  }

  boolean repeats(OutboundRequest earlier) {
    return earlier != this
        && target.equals(earlier.target)
        && text.get().equals(earlier.text.get());
  }
}
