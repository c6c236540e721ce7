package dev.fusebox.integrations.hook;

import org.jspecify.annotations.Nullable;

/** What the caller of a hooked method gets in place of the body's own result. */
public final class Answer implements Exit {
  private final @Nullable Object value;
  private final @Nullable Throwable failure;

  private Answer(@Nullable Object value, @Nullable Throwable failure) {
    this.value = value;
    this.failure = failure;
  }

  /** A value of the method's return type, boxed; null for a method that returns nothing. */
  public static Answer returning(@Nullable Object value) {
    return new Answer(value, null);
  }

  /** An exception, checked or not, whatever the method declares. */
  public static Answer throwing(Throwable failure) {
    return new Answer(null, failure);
  }

  @Override
  public Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    return this;
  }

  /** The exception that it throws, if it does. */
  public @Nullable Throwable failure() {
    return failure;
  }

  public @Nullable Object give() throws Throwable {
    if (failure != null) {
      throw failure;
    }
    return value;
  }
}
