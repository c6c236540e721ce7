package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.scope.Scope;
import org.jspecify.annotations.Nullable;

/** Lets the pipeline's own call of a woven method through its advice, once. */
final class Reentry extends Scope {
  private final Site site;
  private boolean taken;

  Reentry(Site site) {
    this.site = site;
  }

  /** Whether the call that is entering this site is the pipeline's own. */
  static boolean isWaiting(Site site) {
    return waiting(site) != null;
  }

  /** As {@link #isWaiting}, and lets no further call through. */
  static boolean take(Site site) {
    Reentry entry = waiting(site);
    if (entry != null) {
      entry.taken = true;
    }
    return entry != null;
  }

  private static @Nullable Reentry waiting(Site site) {
    return innermost() instanceof Reentry entry && entry.site == site && !entry.taken
        ? entry
        : null;
  }
}
