package dev.fusebox.core.site;

import dev.fusebox.core.bridge.Ticket;
import java.lang.invoke.MethodHandles.Lookup;
import org.jspecify.annotations.Nullable;

/**
 * The ticket of a call whose answer is known when it starts, so that its body is skipped and no
 * guard waits for its end.
 */
public final class ImmediateAnswer extends Ticket {
  private final @Nullable Object value;
  private final @Nullable Throwable failure;

  ImmediateAnswer(@Nullable Object value, @Nullable Throwable failure) {
    super(true);
    this.value = value;
    this.failure = failure;
  }

  @Override
  protected @Nullable Object answer(
      long start,
      Lookup caller,
      @Nullable Object self,
      @Nullable Object[] args,
      @Nullable Object returned,
      @Nullable Throwable thrown)
      throws Throwable {
    return super.answer(start, caller, self, args, value, failure);
  }
}
