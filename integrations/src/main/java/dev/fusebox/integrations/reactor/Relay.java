package dev.fusebox.integrations.reactor;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Cancelling;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.site.Caller;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CorePublisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;

/**
 * One subscriber's side of a guarded call. It holds the call's answer until there is demand for it.
 * A {@code Mono}'s answer is its value. A {@code Flux}'s is the {@link Source} that gave a first
 * element, whose later signals go straight through.
 */
final class Relay extends Caller implements Subscription {
  final CoreSubscriber<? super Object> subscriber;
  final boolean single;

  // Guarded by this object's monitor, which is never held during a signal.
  private long requested;
  private @Nullable Object held;
  private @Nullable Source flowing;

  private Relay(CoreSubscriber<? super Object> subscriber, boolean single) {
    this.subscriber = subscriber;
    this.single = single;
  }

  /** Launches a call for a subscriber, as part of that subscriber's request. */
  static void subscribe(
      CoreSubscriber<? super Object> subscriber, boolean single, Consumer<Caller> launch) {
    RequestContext request = RequestSubscriber.requestOf(subscriber);
    if (request == null) {
      new Relay(subscriber, single).start(launch);
      return;
    }
    try (Scope unused = RequestSubscriber.enter(request)) {
      new Relay(new RequestSubscriber(subscriber, request, !single), single).start(launch);
    }
  }

  private void start(Consumer<Caller> launch) {
    subscriber.onSubscribe(this);
    if (!hasGivenUp()) {
      launch.accept(this);
    }
  }

  @Override
  protected Runnable follow(@Nullable Object returned, Listener listener) {
    Source source = new Source(this, listener);
    if (returned instanceof CorePublisher<?> publisher) {
      publisher.subscribe(source);
    } else {
      source.onComplete();
    }
    return () -> Cancelling.run(source::stop);
  }

  @Override
  protected boolean cancellingStopsWork() {
    return true;
  }

  @Override
  protected void answer(@Nullable Object value, @Nullable Throwable failure) {
    if (failure != null || value == null) {
      end(failure);
      return;
    }
    synchronized (this) {
      if (requested == 0 && !hasGivenUp()) {
        held = value;
        return;
      }
    }
    emit(value);
  }

  @Override
  public void request(long count) {
    if (Operators.validate(count)) {
      Source stream = demand(count);
      if (stream != null) {
        stream.request(count);
      }
    }
  }

  @Override
  public void cancel() {
    giveUp();
    Source stream = demand(0);
    if (stream != null) {
      stream.stop();
    }
  }

  /** Adds to the demand, and lets go of a held answer. Returns the stream, if it was flowing. */
  private @Nullable Source demand(long count) {
    Object answer;
    synchronized (this) {
      if (flowing != null) {
        return flowing;
      }
      requested = Operators.addCap(requested, count);
      answer = held;
      held = null;
    }
    if (answer != null) {
      emit(answer);
    }
    return null;
  }

  private void emit(Object answer) {
    if (answer instanceof Source stream) {
      flow(stream);
    } else if (hasGivenUp()) {
      Operators.onDiscard(answer, subscriber.currentContext());
    } else {
      subscriber.onNext(answer);
      subscriber.onComplete();
    }
  }

  private void flow(Source stream) {
    Object first = hasGivenUp() ? null : stream.takeFirst();
    if (first != null) {
      subscriber.onNext(first);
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
  void streamEnded(Source stream, @Nullable Throwable failure) {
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
    if (hasGivenUp()) {
      // Reactor would log an error that comes after the subscriber has left.
      return;
    }
    if (failure == null) {
      subscriber.onComplete();
    } else {
      subscriber.onError(failure);
    }
  }
}
