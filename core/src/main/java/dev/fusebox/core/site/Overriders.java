package dev.fusebox.core.site;

import org.jspecify.annotations.Nullable;

/** Keeps one call from being guarded twice, where it passes through two woven methods. */
public interface Overriders {
  /** Whether another site guards the calls that reach this method on this object. */
  boolean hasGuarded(@Nullable Object self);
}
