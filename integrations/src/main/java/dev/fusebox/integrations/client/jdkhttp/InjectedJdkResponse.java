package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.integrations.client.InjectedReply;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLSession;

/** An injected reply, whose body has gone through the application's own body handler. */
@SuppressWarnings("FutureReturnValueIgnored") // Failures go to the future that is passed in.
final class InjectedJdkResponse implements HttpResponse<Object>, HttpResponse.ResponseInfo {
  private final InjectedReply reply;
  private final HttpRequest request;
  private final CompletableFuture<Object> body = new CompletableFuture<>();

  private InjectedJdkResponse(InjectedReply reply, HttpRequest request) {
    this.reply = reply;
    this.request = request;
  }

  /** Feeds the reply to the handler, and completes {@code result} when that has made the body. */
  static void give(
      InjectedReply reply,
      HttpRequest request,
      BodyHandler<Object> handler,
      CompletableFuture<HttpResponse<Object>> result,
      Executor executor) {
    InjectedJdkResponse response = new InjectedJdkResponse(reply, request);
    response.body.whenComplete(
        (unused, failure) -> {
          if (failure == null) {
            result.complete(response);
          } else {
            result.completeExceptionally(failure);
          }
        });
    CompletableFuture<BodySubscriber<Object>> subscriber = new CompletableFuture<>();
    AtomicBoolean spent = new AtomicBoolean();
    Flow.Subscription once =
        new Flow.Subscription() {
          @Override
          public void request(long count) {
            if (!spent.getAndSet(true)) {
              subscriber.thenAccept(response::feed);
            }
          }

          @Override
          public void cancel() {
            spent.set(true);
          }
        };
    try {
      subscriber.complete(subscribe(handler, response, once, response.body, executor));
    } catch (RuntimeException | Error e) {
      result.completeExceptionally(e);
    }
  }

  /** Starts the handler's subscriber, whose result goes to {@code body}. */
  static BodySubscriber<Object> subscribe(
      BodyHandler<Object> handler,
      ResponseInfo head,
      Flow.Subscription subscription,
      CompletableFuture<Object> body,
      Executor executor) {
    BodySubscriber<Object> subscriber = handler.apply(head);
    subscriber.onSubscribe(subscription);
    // Off this thread: a mapping subscriber may block in getBody until it has read the whole body.
    pipe(
        CompletableFuture.supplyAsync(subscriber::getBody, executor).thenCompose(made -> made),
        body);
    return subscriber;
  }

  /** Completes a future as a stage completes. */
  static void pipe(CompletionStage<Object> from, CompletableFuture<Object> to) {
    from.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            to.complete(value);
          } else {
            to.completeExceptionally(failure);
          }
        });
  }

  private void feed(BodySubscriber<Object> subscriber) {
    try {
      subscriber.onNext(List.of(ByteBuffer.wrap(reply.body())));
      subscriber.onComplete();
    } catch (RuntimeException e) {
      body.completeExceptionally(e);
    }
  }

  @Override
  public int statusCode() {
    return reply.status();
  }

  @Override
  public HttpRequest request() {
    return request;
  }

  @Override
  public Optional<HttpResponse<Object>> previousResponse() {
    return Optional.empty();
  }

  @Override
  public HttpHeaders headers() {
    Map<String, List<String>> headers = new HashMap<>();
    reply.headers().forEach((name, value) -> headers.put(name, List.of(value)));
    return HttpHeaders.of(headers, (name, value) -> true);
  }

  @Override
  public Object body() {
    return body.join();
  }

  @Override
  public Optional<SSLSession> sslSession() {
    return Optional.empty();
  }

  @Override
  public URI uri() {
    return request.uri();
  }

  @Override
  public HttpClient.Version version() {
    return HttpClient.Version.HTTP_1_1;
  }

  @Override
  public String toString() {
    return "(" + request.method() + " " + request.uri() + ") " + reply.status();
  }
}
