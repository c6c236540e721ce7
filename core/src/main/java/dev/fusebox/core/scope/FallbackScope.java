package dev.fusebox.core.scope;

import org.jspecify.annotations.Nullable;

/** A fallback that a thread is running, so that the dependencies that it calls can be noted. */
public final class FallbackScope extends Scope {
  private final String target;

  public FallbackScope(String target) {
    this.target = target;
  }

  public static @Nullable FallbackScope current() {
    return find(FallbackScope.class);
  }

  /** The name of the guarded method whose fallback this is. */
  public String target() {
    return target;
  }
}
