package dev.fusebox.integrations.streams;

import dev.fusebox.core.scope.Cancelling;
import dev.fusebox.core.site.Caller.Listener;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The subscriber to the publisher of one attempt, or of a fallback. It asks for a first element at
 * once, so that a subscriber's slowness is never taken for the dependency's.
 *
 * @param <S> the library's type of subscription
 */
@SuppressWarnings({"NullAway", "rawtypes"}) // The updaters are of fields that start as null.
public abstract class Source<S> implements Runnable {
  private static final AtomicReferenceFieldUpdater<Source, Object> SUBSCRIPTION =
      AtomicReferenceFieldUpdater.newUpdater(Source.class, Object.class, "subscription");
  private static final AtomicReferenceFieldUpdater<Source, Object> FIRST =
      AtomicReferenceFieldUpdater.newUpdater(Source.class, Object.class, "first");
  private static final Object STOPPED = new Object();

  private final Relay relay;
  private final Listener listener;

  /** Null, then the subscription, and {@link #STOPPED} at any time. */
  private volatile @Nullable Object subscription;

  private boolean signalled;

  /** A stream's first element, until it is sent on or discarded. */
  @SuppressWarnings("UnusedVariable") // It is read through the updater.
  private volatile @Nullable Object first;

  // How a stream ended before it began to flow. Guarded by the relay.
  boolean over;
  @Nullable Throwable failure;

  protected Source(Relay relay, Listener listener) {
    this.relay = relay;
    this.listener = listener;
  }

  protected abstract void request(S subscription, long count);

  protected abstract void cancel(S subscription);

  /** Takes the subscription that the publisher gives. */
  protected final void subscribed(S given) {
    if (SUBSCRIPTION.compareAndSet(this, null, given)) {
      request(given, relay.single ? Long.MAX_VALUE : 1);
    } else {
      cancel(given);
    }
  }

  public final void onNext(Object element) {
    if (signalled) {
      relay.next(element);
    } else {
      onFirst(element);
    }
  }

  private void onFirst(Object element) {
    signalled = true;
    if (!relay.single) {
      first = element;
    }
    if (subscription == STOPPED) {
      discard(relay.single ? element : takeFirst());
    } else if (relay.single) {
      listener.finished(element, null);
    } else {
      listener.result(this, null);
    }
  }

  public final void onError(Throwable thrown) {
    end(thrown);
  }

  public final void onComplete() {
    end(null);
  }

  private void end(@Nullable Throwable thrown) {
    if (!signalled) {
      signalled = true;
      listener.finished(null, thrown);
    } else if (!relay.single) {
      listener.ended();
      relay.streamEnded(this, thrown);
    }
  }

  /** Cancels the work on the guards' behalf. */
  @Override
  public final void run() {
    Cancelling.run(this::stop);
  }

  final @Nullable Object takeFirst() {
    return FIRST.getAndSet(this, null);
  }

  @SuppressWarnings("unchecked") // It is what subscribed() was given.
  final void request(long count) {
    Object known = subscription;
    if (known != STOPPED) {
      request((S) known, count);
    }
  }

  @SuppressWarnings("unchecked") // It is what subscribed() was given.
  final void stop() {
    Object known = SUBSCRIPTION.getAndSet(this, STOPPED);
    if (known != null && known != STOPPED) {
      cancel((S) known);
    }
    discard(takeFirst());
    listener.ended();
  }

  private void discard(@Nullable Object element) {
    if (element != null) {
      relay.discard(element);
    }
  }
}
