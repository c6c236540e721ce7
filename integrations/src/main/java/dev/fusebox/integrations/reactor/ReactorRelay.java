package dev.fusebox.integrations.reactor;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.site.Caller;
import dev.fusebox.integrations.streams.Relay;
import dev.fusebox.integrations.streams.Source;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CorePublisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** A relay that also passes on Reactor's {@link Context}, and the request that it names. */
final class ReactorRelay extends Relay implements Subscription {
  private final CoreSubscriber<? super Object> subscriber;

  private ReactorRelay(CoreSubscriber<? super Object> subscriber, boolean single) {
    super(single);
    this.subscriber = subscriber;
  }

  /** Launches a call for a subscriber, as part of that subscriber's request. */
  static void subscribe(
      CoreSubscriber<? super Object> subscriber, boolean single, Consumer<Caller> launch) {
    RequestContext request = RequestSubscriber.requestOf(subscriber);
    if (request == null) {
      new ReactorRelay(subscriber, single).start(launch);
      return;
    }
    try (Scope unused = RequestSubscriber.enter(request)) {
      new ReactorRelay(new RequestSubscriber(subscriber, request, !single), single).start(launch);
    }
  }

  private void start(Consumer<Caller> launch) {
    subscriber.onSubscribe(this);
    if (!hasGivenUp()) {
      launch.accept(this);
    }
  }

  @Override
  protected Source<?> subscribeTo(Object publisher, Listener listener) {
    Upstream source = new Upstream(listener);
    ((CorePublisher<?>) publisher).subscribe(source);
    return source;
  }

  @Override
  public void request(long count) {
    if (Operators.validate(count)) {
      requestMore(count);
    }
  }

  @Override
  protected void next(Object element) {
    subscriber.onNext(element);
  }

  @Override
  protected void terminate(@Nullable Throwable failure) {
    if (failure == null) {
      subscriber.onComplete();
    } else {
      subscriber.onError(failure);
    }
  }

  @Override
  protected void discard(Object element) {
    Operators.onDiscard(element, subscriber.currentContext());
  }

  private final class Upstream extends Source<Subscription> implements CoreSubscriber<Object> {
    /** The context of the guarded method's own work, which what it subscribes to is part of. */
    private final @Nullable RequestContext request = RequestContext.current();

    Upstream(Listener listener) {
      super(ReactorRelay.this, listener);
    }

    @Override
    public Context currentContext() {
      Context context = subscriber.currentContext();
      return request == null ? context : RequestSubscriber.naming(context, request);
    }

    @Override
    public void onSubscribe(Subscription given) {
      subscribed(given);
    }

    @Override
    protected void request(Subscription subscription, long count) {
      subscription.request(count);
    }

    @Override
    protected void cancel(Subscription subscription) {
      subscription.cancel();
    }
  }
}
