package dev.fusebox.core.guard.key;

import java.util.Map;

/** What a guard remembers of one key, as a {@link KeyTable} sees it. */
public interface KeyState {
  /** How much would be forgotten with it, such as the permits that the key has spent. */
  double used(long now);

  /** About when a call last used it. */
  long lastUsed();

  /** Takes itself out of a table for good, unless more than so much is {@link #used} by now. */
  boolean dropFrom(Map<Object, ?> table, Object key, double mostUsed, long now);
}
