package dev.fusebox.core.call;

/** A guard's answer to a call that asks to enter, such as a {@link Permit} or a {@link Refusal}. */
public abstract sealed class Decision permits Permit, Refusal, Deferred, InjectedAnswer {
  /** Whether the guard gives this same object to many calls, so that it is worth caching. */
  public boolean isShared() {
    return false;
  }
}
