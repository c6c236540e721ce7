package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.DelayedEvents;
import dev.fusebox.integrations.client.WireErrors;
import java.io.IOException;
import java.net.SocketException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a response from the application's body handler until a fault's delay has passed. It asks
 * for none of the body meanwhile, so the connection stays taken, as it would by a slow server.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Failures go to the body's future.
final class HeldBodyHandler implements BodyHandler<Object>, BodySubscriber<Object> {
  /** Marks the one repeat that the client gives a GET whose connection was reset. */
  private record Repeat(BodyHandler<Object> handler) implements BodyHandler<Object> {
    @Override
    public BodySubscriber<Object> apply(ResponseInfo info) {
      return handler.apply(info);
    }
  }

  private final ClientCall call;
  private final HttpRequest request;
  private final BodyHandler<Object> handler;
  private final boolean isRepeat;
  private final Executor executor;
  private final DelayedEvents gate = new DelayedEvents(this::abort);
  private final CompletableFuture<Object> body = new CompletableFuture<>();
  private volatile @Nullable ResponseInfo info;
  private volatile Flow.@Nullable Subscription subscription;
  private volatile @Nullable BodySubscriber<Object> subscriber;
  private volatile @Nullable Future<?> held;
  private volatile boolean repeats;

  HeldBodyHandler(
      ClientCall call,
      HttpRequest request,
      BodyHandler<Object> handler,
      boolean isRepeat,
      Executor executor) {
    this.executor = executor;
    this.call = call;
    this.request = request;
    this.handler = handler;
    this.isRepeat = isRepeat;
  }

  /** Whether a request with this handler is the client's own repeat of an earlier one. */
  static boolean isRepeat(Object handler) {
    return handler instanceof Repeat;
  }

  static long timeoutMillis(HttpRequest request) {
    Duration longest = Duration.ofDays(365);
    return request
        .timeout()
        .filter(timeout -> timeout.compareTo(longest) < 0)
        .map(timeout -> Math.max(1, timeout.toMillis()))
        .orElse(0L);
  }

  static IOException timeout() {
    return new HttpTimeoutException("request timed out");
  }

  /** The future that the application gets. Cancelling it still reaches the client's exchange. */
  CompletableFuture<HttpResponse<Object>> finish(
      HttpClient client, CompletableFuture<HttpResponse<Object>> response) {
    CompletableFuture<HttpResponse<Object>> result =
        response.exceptionallyCompose(
            failure ->
                repeats
                    ? client.sendAsync(request, new Repeat(handler))
                    : CompletableFuture.failedFuture(failure));
    result.whenComplete(
        (unused, failure) -> {
          if (failure != null) {
            call.end(failure);
            fail(failure);
          }
        });
    return result;
  }

  @Override
  public BodySubscriber<Object> apply(ResponseInfo info) {
    this.info = info;
    return this;
  }

  @Override
  public CompletionStage<Object> getBody() {
    return body;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    this.subscription = subscription;
    ResponseInfo head = Objects.requireNonNull(info);
    held =
        call.afterDelay(
            timeoutMillis(request),
            () -> {
              if (call.resets()) {
                reset(head);
              } else {
                gate.open(
                    () ->
                        subscriber =
                            InjectedJdkResponse.subscribe(
                                handler, head, subscription, body, executor));
              }
            },
            () -> fail(timeout()));
  }

  private void reset(ResponseInfo head) {
    SocketException reset = WireErrors.reset();
    if (head.version() != HttpClient.Version.HTTP_1_1) {
      fail(reset);
      return;
    }
    repeats = List.of("GET", "HEAD").contains(request.method()) && !isRepeat;
    fail(new IOException("HTTP/1.1 header parser received no bytes", reset));
  }

  /** Fails the request, unless the application's subscriber has the response already. */
  private void fail(Throwable failure) {
    if (subscriber == null) {
      abort(failure);
    }
  }

  private void abort(Throwable failure) {
    if (!gate.shut()) {
      return;
    }
    Future<?> delay = held;
    if (delay != null) {
      delay.cancel(false);
    }
    body.completeExceptionally(failure);
    Flow.Subscription unread = subscription;
    if (unread != null) {
      unread.cancel();
    }
  }

  @Override
  public void onNext(List<ByteBuffer> data) {
    gate.pass(() -> Objects.requireNonNull(subscriber).onNext(data));
  }

  @Override
  public void onError(Throwable failure) {
    subscription = null;
    fail(failure);
    gate.pass(() -> Objects.requireNonNull(subscriber).onError(failure));
  }

  @Override
  public void onComplete() {
    // The connection is back in its pool, so there is nothing left to cancel.
    subscription = null;
    gate.pass(() -> Objects.requireNonNull(subscriber).onComplete());
  }
}
