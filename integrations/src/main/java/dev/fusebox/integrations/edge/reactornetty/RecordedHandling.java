package dev.fusebox.integrations.edge.reactornetty;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.RequestReference;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * The handling of one request. It puts the request in Reactor's {@link Context}, where the hooks in
 * Reactor find it, and ends the call when the handling ends. If a reply has replaced the answer, it
 * stops the handling and sends that.
 */
final class RecordedHandling extends Mono<Object> {
  private final Mono<?> handling;
  private final NettyRouteCall call;

  RecordedHandling(Mono<?> handling, NettyRouteCall call) {
    this.handling = handling;
    this.call = call;
  }

  @Override
  public void subscribe(CoreSubscriber<? super Object> server) {
    try (Scope unused = call.context().enter()) {
      handling.subscribe(new Recorder(server, call));
    }
  }

  private static final class Recorder implements CoreSubscriber<Object>, Subscription {
    private final CoreSubscriber<? super Object> server;
    private final NettyRouteCall call;
    private final Context context;
    private @Nullable Subscription upstream;
    private volatile boolean handlingEnded;
    private boolean replied;

    Recorder(CoreSubscriber<? super Object> server, NettyRouteCall call) {
      this.server = server;
      this.call = call;
      this.context =
          server.currentContext().put(RequestReference.KEY, RequestReference.to(call.context()));
    }

    @Override
    public Context currentContext() {
      return context;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      upstream = subscription;
      call.stopWith(this::reply);
      server.onSubscribe(this);
    }

    @Override
    public void onNext(Object element) {
      server.onNext(element);
    }

    @Override
    public void onError(Throwable thrown) {
      call.failing(thrown);
      if (!endsWithReply()) {
        call.finished(thrown);
        server.onError(thrown);
      }
    }

    @Override
    public void onComplete() {
      if (!endsWithReply()) {
        call.finished(null);
        server.onComplete();
      }
    }

    private boolean endsWithReply() {
      handlingEnded = true;
      boolean replaced = call.isReplaced();
      if (replaced) {
        call.execute(this::reply);
      }
      return replaced;
    }

    /** The timeout and the handling's own end may both lead here, always on the event loop. */
    private void reply() {
      if (!replied) {
        replied = true;
        try {
          stopHandling();
        } finally {
          call.sendReply(server::onComplete);
        }
      }
    }

    @Override
    public void request(long count) {
      if (upstream != null) {
        upstream.request(count);
      }
    }

    /** The server cancels the handling when the connection closes. */
    @Override
    public void cancel() {
      call.closed();
      stopHandling();
    }

    private void stopHandling() {
      if (upstream != null && !handlingEnded) {
        handlingEnded = true;
        try (Scope unused = call.context().enter()) {
          upstream.cancel();
        }
      }
    }
  }
}
