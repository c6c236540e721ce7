package dev.fusebox.integrations.streams;

import dev.fusebox.core.site.Caller;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber's side of a guarded call, and its subscription. It holds the call's answer until
 * there is demand for it. A single value is its own answer. A stream's is the {@link Source} that
 * gave a first element, whose later signals go straight through.
 */
public abstract class Relay extends Caller {
  final boolean single;

  // Guarded by this object's monitor, which is never held during a signal.
  private volatile long requested;
  private @Nullable Object held;
  private @Nullable Source<?> flowing;

  /** A relay of at most one value if {@code single}, and otherwise of any number. */
  protected Relay(boolean single) {
    this.single = single;
  }

  /** Subscribes to what a body or a fallback returned. */
  protected abstract Source<?> subscribeTo(Object publisher, Listener listener);

  /** Sends the subscriber an element. */
  protected abstract void next(Object element);

  /** Sends the subscriber its last signal: the failure, or completion for null. */
  protected abstract void terminate(@Nullable Throwable failure);

  /** Lets the subscriber release an element that it will never see, such as a pooled buffer. */
  protected void discard(Object element) {}

  @Override
  protected final Runnable follow(@Nullable Object returned, Listener listener) {
    if (returned == null) {
      listener.finished(null, null);
      return () -> {};
    }
    return subscribeTo(returned, listener);
  }

  @Override
  protected final boolean cancellingStopsWork() {
    return true;
  }

  @Override
  protected final void answer(@Nullable Object value, @Nullable Throwable failure) {
    if (failure != null || value == null) {
      end(failure);
      return;
    }
    // Demand never goes back to zero, so any that is seen without the monitor is real.
    if (requested == 0) {
      synchronized (this) {
        if (requested == 0 && !hasGivenUp()) {
          held = value;
          return;
        }
      }
    }
    emit(value);
  }

  /** Takes the subscriber's request for a positive number of elements. */
  protected final void requestMore(long count) {
    Source<?> stream = demand(count);
    if (stream != null) {
      stream.request(count);
    }
  }

  public final void cancel() {
    giveUp();
    Source<?> stream = demand(0);
    if (stream != null) {
      stream.stop();
    }
  }

  /** Adds to the demand, and lets go of a held answer. Returns the stream, if it was flowing. */
  private @Nullable Source<?> demand(long count) {
    Object answer;
    synchronized (this) {
      if (flowing != null) {
        return flowing;
      }
      requested = requested + count < 0 ? Long.MAX_VALUE : requested + count;
      answer = held;
      held = null;
    }
    if (answer != null) {
      emit(answer);
    }
    return null;
  }

  private void emit(Object answer) {
    if (answer instanceof Source<?> stream) {
      flow(stream);
    } else if (hasGivenUp()) {
      discard(answer);
    } else {
      next(answer);
      terminate(null);
    }
  }

  private void flow(Source<?> stream) {
    Object first = hasGivenUp() ? null : stream.takeFirst();
    if (first != null) {
      next(first);
    }
    long rest;
    boolean over;
    synchronized (this) {
      flowing = stream;
      rest = requested == Long.MAX_VALUE ? requested : requested - 1;
      over = stream.over;
    }
    if (hasGivenUp()) {
      stream.stop();
    } else if (over) {
      end(stream.failure);
    } else if (rest > 0) {
      stream.request(rest);
    }
  }

  /** A stream has ended after its first element, which may not have gone out yet. */
  final void streamEnded(Source<?> stream, @Nullable Throwable failure) {
    synchronized (this) {
      if (flowing != stream) {
        stream.over = true;
        stream.failure = failure;
        return;
      }
    }
    end(failure);
  }

  private void end(@Nullable Throwable failure) {
    // The libraries log an error that comes after the subscriber has left.
    if (!hasGivenUp()) {
      terminate(failure);
    }
  }
}
