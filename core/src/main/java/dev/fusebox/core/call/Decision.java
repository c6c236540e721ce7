package dev.fusebox.core.call;

/** What a guard says about a call. */
public abstract sealed class Decision permits Permit, Refusal, Deferred, Replacement {
  /** Whether the guard gives this same object to many calls, so that it is worth caching. */
  public boolean isShared() {
    return false;
  }
}
