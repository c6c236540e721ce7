package dev.fusebox.core.site;

import org.jspecify.annotations.Nullable;

/**
 * Keeps one call from being guarded twice when it passes through two woven methods, such as an
 * override that calls {@code super}.
 */
public interface Overriders {
  /** Whether another site guards the calls that reach this method on this object. */
  boolean hasGuarded(@Nullable Object self);
}
