package dev.fusebox.integrations.reactor;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.site.Caller.Listener;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Subscribes to the publisher of one attempt, or of a fallback. It asks for a first element at
 * once, so that a subscriber's slowness is never taken for the dependency's.
 */
@SuppressWarnings("NullAway") // Reactor's helpers take the updater of a field that starts as null.
final class Source implements CoreSubscriber<Object> {
  private static final AtomicReferenceFieldUpdater<Source, Subscription> SUBSCRIPTION =
      AtomicReferenceFieldUpdater.newUpdater(Source.class, Subscription.class, "subscription");
  private static final AtomicReferenceFieldUpdater<Source, Object> FIRST =
      AtomicReferenceFieldUpdater.newUpdater(Source.class, Object.class, "first");

  private final Relay relay;
  private final CoreSubscriber<? super Object> subscriber;
  private final Listener listener;

  /** The context of the guarded method's own work, which what it subscribes to is part of. */
  private final @Nullable RequestContext request = RequestContext.current();

  private volatile @Nullable Subscription subscription;
  private boolean signalled;

  /** A stream's first element, until it is sent on or discarded. */
  @SuppressWarnings("UnusedVariable") // It is read through the updater.
  private volatile @Nullable Object first;

  // How a stream ended before it began to flow. Guarded by the relay.
  boolean over;
  @Nullable Throwable failure;

  Source(Relay relay, Listener listener) {
    this.relay = relay;
    this.subscriber = relay.subscriber;
    this.listener = listener;
  }

  @Override
  public Context currentContext() {
    Context context = subscriber.currentContext();
    return request == null ? context : RequestSubscriber.naming(context, request);
  }

  @Override
  public void onSubscribe(Subscription given) {
    if (Operators.setOnce(SUBSCRIPTION, this, given)) {
      given.request(relay.single ? Long.MAX_VALUE : 1);
    }
  }

  @Override
  public void onNext(Object element) {
    if (signalled) {
      subscriber.onNext(element);
      return;
    }
    signalled = true;
    if (!relay.single) {
      first = element;
    }
    if (subscription == Operators.cancelledSubscription()) {
      discard(relay.single ? element : takeFirst());
    } else if (relay.single) {
      listener.finished(element, null);
    } else {
      listener.result(this, null);
    }
  }

  @Override
  public void onError(Throwable thrown) {
    end(thrown);
  }

  @Override
  public void onComplete() {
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

  @Nullable Object takeFirst() {
    return FIRST.getAndSet(this, null);
  }

  void request(long count) {
    subscription.request(count);
  }

  void stop() {
    Operators.terminate(SUBSCRIPTION, this);
    discard(takeFirst());
    listener.ended();
  }

  /** Lets the subscriber release an element that it will never see, such as a pooled buffer. */
  private void discard(@Nullable Object element) {
    Operators.onDiscard(element, currentContext());
  }
}
