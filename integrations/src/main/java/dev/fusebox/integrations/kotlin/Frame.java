package dev.fusebox.integrations.kotlin;

import kotlin.Result;
import kotlin.ResultKt;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlin.coroutines.jvm.internal.ContinuationImpl;
import org.jspecify.annotations.Nullable;

/**
 * A frame of the agent's on a coroutine's stack. It extends the class that compiled suspend
 * functions use, because Kotlin resumes no other continuation on the coroutine's dispatcher.
 */
@SuppressWarnings("NullAway") // A result may be null, which Kotlin's declarations do not all say.
class Frame extends ContinuationImpl {
  /** What a suspend function returns in place of a result that will come later. */
  static final Object SUSPENDED = IntrinsicsKt.getCOROUTINE_SUSPENDED();

  private static final long serialVersionUID = 1;

  /** A frame above the given one, in the same coroutine. */
  @SuppressWarnings("unchecked") // It passes on only what was meant for that continuation.
  Frame(Object caller) {
    super((Continuation<Object>) caller);
  }

  /** A value or a failure, as continuations take it. */
  static @Nullable Object result(@Nullable Object value, @Nullable Throwable failure) {
    return failure == null ? value : ResultKt.createFailure(failure);
  }

  /** Returns a result's value, or throws its failure even if that is checked. */
  static @Nullable Object valueOf(@Nullable Object result) {
    ResultKt.throwOnFailure(result);
    return result;
  }

  /**
   * Returns or throws what the caller is resumed with; or {@link #SUSPENDED} to leave it waiting.
   */
  @Nullable Object resumed(@Nullable Object value, @Nullable Throwable failure) {
    return valueOf(result(value, failure));
  }

  /** Resumes this frame on the coroutine's dispatcher. */
  final void dispatch(@Nullable Object result) {
    intercepted().resumeWith(result);
  }

  @Override
  protected final @Nullable Object invokeSuspend(Object result) {
    Object outcome =
        result instanceof Result.Failure failed
            ? resumed(null, failed.exception)
            : resumed(result, null);
    if (outcome == SUSPENDED) {
      // No frame of ours is resumed twice, and Kotlin releases only those that return a result.
      releaseIntercepted();
    }
    return outcome;
  }
}
