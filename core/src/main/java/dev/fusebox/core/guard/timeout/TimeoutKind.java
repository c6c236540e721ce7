package dev.fusebox.core.guard.timeout;

import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.ValueType;
import org.jspecify.annotations.Nullable;

/** Declares {@code @Timeout}. */
public final class TimeoutKind extends GuardKind {
  private static final Attribute<Long> VALUE =
      Attribute.own(
          "value", ValueType.DURATION, null, "The limit for each attempt, such as 500ms.");

  public static final TimeoutKind KIND = new TimeoutKind();

  private TimeoutKind() {
    super("Timeout", VALUE, Attribute.OBSERVE_ONLY);
  }

  /** The timeout that a method's guard of this kind enforces; 0 for none. */
  public static long enforcedNanos(@Nullable Attributes guard) {
    return guard == null || guard.get(Attribute.OBSERVE_ONLY) ? 0 : guard.get(VALUE);
  }

  @Override
  protected void install(Attributes guard, ChainBuilder chain) {
    chain.add(new TimeoutGuard(guard.get(VALUE), guard.get(Attribute.OBSERVE_ONLY)));
  }
}
