package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.scope.Scope;

/** Lets the pipeline's own call of a woven method through its advice, once. */
final class Reentry extends Scope {
  private final Site site;
  private boolean taken;

  Reentry(Site site) {
    this.site = site;
  }

  /** Whether the call that is entering this site is the pipeline's own. */
  static boolean take(Site site) {
    if (innermost() instanceof Reentry pass && pass.site == site && !pass.taken) {
      pass.taken = true;
      return true;
    }
    return false;
  }
}
