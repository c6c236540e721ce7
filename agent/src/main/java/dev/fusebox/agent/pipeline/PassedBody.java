package dev.fusebox.agent.pipeline;

import org.jspecify.annotations.Nullable;

/**
 * The body of a subscription that was admitted at once. It needs a {@link Call} only if it fails or
 * is cancelled.
 */
final class PassedBody extends DetachedBody {
  private final Invocation invocation;
  private final Pass pass;
  private final long start;
  private final Caller subscriber;
  private final @Nullable Object publisher;

  /**
   * Prepares one.
   *
   * @param publisher what the body returned, if it has run already
   */
  PassedBody(
      Invocation invocation, Pass pass, long start, Caller subscriber, @Nullable Object publisher) {
    super(pass, subscriber);
    this.invocation = invocation;
    this.pass = pass;
    this.start = start;
    this.subscriber = subscriber;
    this.publisher = publisher;
  }

  @Override
  @Nullable Object body() throws Throwable {
    return publisher != null ? publisher : invocation.runBody();
  }

  @Override
  void goOn() {
    if (hasResult() && failure == null) {
      pass.recordSuccess(start);
      subscriber.answer(value, null);
    } else {
      AsyncCall.takeOver(invocation, pass, start, subscriber, this);
    }
  }
}
