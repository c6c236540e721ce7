package dev.fusebox.core.guard.observed;

import dev.fusebox.control.TargetKind;
import dev.fusebox.core.kind.GuardKind;

/**
 * Declares {@code @Observed}, which only causes a method to be woven. Every woven method has
 * metrics, so it adds no guard.
 */
public final class ObservedKind extends GuardKind {
  public static final ObservedKind KIND = new ObservedKind();

  private ObservedKind() {
    super("Observed");
  }

  @Override
  public boolean appliesTo(TargetKind kind) {
    return kind == TargetKind.METHOD;
  }
}
