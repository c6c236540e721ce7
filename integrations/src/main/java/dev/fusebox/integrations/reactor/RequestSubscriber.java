package dev.fusebox.integrations.reactor;

import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.RequestReference;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.util.context.Context;

/**
 * Passes each signal on in the context of the request that subscribed, whichever thread sends it.
 * The subscription itself goes through untouched, so that demand and fusion work as before.
 *
 * <p>A pipeline's request is in Reactor's {@link Context}, as a {@link RequestReference}. That is
 * believed before the thread's own, since an event loop, a pool or a cache may resume one request's
 * pipeline in the middle of another's.
 */
final class RequestSubscriber implements CoreSubscriber<Object>, Scannable {
  private final CoreSubscriber<Object> actual;
  private final RequestContext request;
  private final boolean stream;

  @SuppressWarnings("unchecked") // It gets only what its publisher would have sent it.
  RequestSubscriber(CoreSubscriber<?> actual, RequestContext request, boolean stream) {
    this.actual = (CoreSubscriber<Object>) actual;
    this.request = request;
    this.stream = stream;
  }

  /** The request of a subscriber that is subscribing on this thread. */
  static @Nullable RequestContext requestOf(CoreSubscriber<?> subscriber) {
    RequestContext named = requestIn(subscriber.currentContext());
    return named != null ? named : RequestContext.current();
  }

  @SuppressWarnings("NullAway") // The default value may be null.
  static @Nullable RequestContext requestIn(Context context) {
    return RequestReference.read(context.getOrDefault(RequestReference.KEY, null));
  }

  /** The same context of Reactor's, naming this request. */
  static Context naming(Context context, RequestContext request) {
    return requestIn(context) == request
        ? context
        : context.put(RequestReference.KEY, RequestReference.to(request));
  }

  static boolean hasEnded(RequestContext context) {
    InboundRequest request = context.request();
    return request != null && request.hasEnded();
  }

  /** Enters a context, or returns null if this thread is in it already. */
  static @Nullable Scope enter(RequestContext request) {
    return RequestContext.capture() == request ? null : request.enter();
  }

  @Override
  public Context currentContext() {
    return naming(actual.currentContext(), request);
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    try (Scope unused = enter(request)) {
      actual.onSubscribe(subscription);
    }
  }

  @Override
  public void onNext(Object element) {
    // A stream that outlives the request that opened it, such as a feed, is no longer its work.
    try (Scope unused = enter(stream && hasEnded(request) ? RequestContext.NONE : request)) {
      actual.onNext(element);
    }
  }

  @Override
  public void onError(Throwable thrown) {
    try (Scope unused = enter(request)) {
      actual.onError(thrown);
    }
  }

  @Override
  public void onComplete() {
    try (Scope unused = enter(request)) {
      actual.onComplete();
    }
  }

  @Override
  @SuppressWarnings("rawtypes") // As Reactor declares it.
  public @Nullable Object scanUnsafe(Attr key) {
    return key == Attr.ACTUAL ? actual : null;
  }
}
