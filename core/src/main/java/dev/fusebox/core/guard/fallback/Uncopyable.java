package dev.fusebox.core.guard.fallback;

/**
 * An object cannot be copied faithfully. The message goes on from "the result" or "an argument".
 */
final class Uncopyable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Uncopyable(String reason) {
    // This may be thrown on every call of a method, so it has no stack trace.
    super(reason, null, false, false);
  }

  Uncopyable(Class<?> type, String which) {
    this("has a " + type.getName() + ", which " + which);
  }
}
