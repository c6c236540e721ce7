package dev.fusebox.integrations.client.netty;

import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.guard.GuardedAsyncRequest;
import io.netty.handler.timeout.ReadTimeoutException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClientConfig;
import reactor.util.context.Context;

/** One subscriber's request, from its first attempt to the head of the response that it gets. */
final class GuardedExchange extends GuardedAsyncRequest {
  private final Mono<Connection> publisher;
  private final HttpClientConfig config;
  private final BodyWatch body = new BodyWatch();
  private Context context = Context.empty();
  private @Nullable MonoSink<Connection> sink;

  GuardedExchange(GuardedCall call, Mono<Connection> publisher, HttpClientConfig config) {
    super(call, "Reactor Netty", publisher.getClass());
    this.publisher = publisher;
    this.config = config;
  }

  static boolean isAttempt(Object subscriber) {
    return subscriber instanceof Reporter;
  }

  void subscribe(CoreSubscriber<Connection> subscriber) {
    context = subscriber.currentContext();
    Mono.<Connection>create(
            given -> {
              sink = given;
              given.onCancel(this::cancel);
              start();
            })
        .subscribe(subscriber);
  }

  private MonoSink<Connection> sink() {
    return Objects.requireNonNull(sink);
  }

  @Override
  protected void send(Attempt attempt) {
    publisher.subscribe(
        new Reporter(attempt, call.gate().has("retry") ? body.addTo(context) : context));
  }

  /** A second subscription to a body that was used up may yield nothing, with no error. */
  @Override
  protected boolean canReplay() {
    return !body.wasSeen();
  }

  @Override
  protected boolean takesFixedAnswer() {
    return config.websocketClientSpec() == null;
  }

  @Override
  protected Throwable timeout(String message) {
    return new ReadTimeoutException();
  }

  @Override
  protected void fail(Throwable failure) {
    sink().error(failure);
  }

  @Override
  protected void respond(InjectedReply reply) {
    sink().success(InjectedResponse.withoutServer(reply, config, context));
  }

  private final class Reporter implements CoreSubscriber<Connection> {
    private final Attempt attempt;
    private final Context context;

    Reporter(Attempt attempt, Context context) {
      this.attempt = attempt;
      this.context = context;
    }

    @Override
    public Context currentContext() {
      return context;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      attempt.onAbort(subscription::cancel);
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Connection response) {
      attempt.onAbort(response::dispose);
      if (attempt.answered(NettyHeads.of(response))) {
        sink().success(response);
      }
    }

    @Override
    public void onError(Throwable failure) {
      attempt.failed(failure);
    }

    @Override
    public void onComplete() {}
  }
}
