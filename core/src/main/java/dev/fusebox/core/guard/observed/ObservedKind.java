package dev.fusebox.core.guard.observed;

import dev.fusebox.core.kind.GuardKind;

/** Has a method woven. Every woven method is recorded, so there is nothing to install. */
public final class ObservedKind extends GuardKind {
  public static final ObservedKind KIND = new ObservedKind();

  private ObservedKind() {
    super("Observed");
  }
}
