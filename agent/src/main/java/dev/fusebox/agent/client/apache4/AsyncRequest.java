package dev.fusebox.agent.client.apache4;

import dev.fusebox.agent.client.ClientCall;
import dev.fusebox.agent.client.InjectedReply;
import dev.fusebox.agent.fault.Injection;
import dev.fusebox.control.Outcome;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.http.HttpException;
import org.apache.http.HttpResponse;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.BasicFuture;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.nio.protocol.HttpAsyncRequestProducer;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.jspecify.annotations.Nullable;

/** Stands between the client and the application's future and callback, for one request. */
final class AsyncRequest implements FutureCallback<Object> {
  private final ClientCall call;
  private final HttpClientContext context;
  private final long timeoutMillis;
  private final BasicFuture<Object> result;
  private volatile @Nullable Future<?> exchange;
  private volatile @Nullable Future<?> held;

  AsyncRequest(
      ClientCall call,
      HttpClientContext context,
      long timeoutMillis,
      @Nullable FutureCallback<Object> callback) {
    this.call = call;
    this.context = context;
    this.timeoutMillis = timeoutMillis;
    this.result =
        new BasicFuture<>(callback) {
          @Override
          public boolean cancel(boolean interrupt) {
            call.end(Outcome.CANCELLED);
            stop(held);
            stop(exchange);
            return super.cancel(interrupt);
          }
        };
  }

  private static void stop(@Nullable Future<?> work) {
    if (work != null && !work.isDone()) {
      work.cancel(true);
    }
  }

  Future<Object> result() {
    return result;
  }

  void started(Future<?> exchange) {
    this.exchange = exchange;
  }

  /** Answers without sending anything, if a fault or a deadline says so. */
  boolean replace(
      String method, HttpAsyncRequestProducer producer, HttpAsyncResponseConsumer<Object> consumer)
      throws IOException {
    Exception late = call.refusedByDeadline();
    Injection injection = call.injection();
    if (late == null && (injection == null || !call.isReplaced())) {
      return false;
    }
    call.unsent();
    producer.close();
    if (late != null || injection == null) {
      fail(consumer, Objects.requireNonNull(late));
      return true;
    }
    Throwable error = call.error(() -> new ConnectException("Connection refused"));
    held =
        call.afterDelay(
            timeoutMillis,
            () -> {
              if (error == null) {
                respond(new InjectedReply(injection, method), consumer);
              } else {
                fail(consumer, error instanceof Exception e ? e : new ExecutionException(error));
              }
            },
            () -> fail(consumer, timeout()));
    return true;
  }

  private void respond(InjectedReply reply, HttpAsyncResponseConsumer<Object> consumer) {
    try (consumer) {
      HttpResponse response = new InjectedResponse(reply);
      context.setAttribute(HttpClientContext.HTTP_RESPONSE, response);
      consumer.responseReceived(response);
      InjectedContent content = new InjectedContent(reply.body());
      // A consumer that takes nothing is waiting for room, which a body this small cannot need.
      for (int left = -1; !content.isCompleted() && left != content.remaining(); ) {
        left = content.remaining();
        consumer.consumeContent(content, content);
      }
      consumer.responseCompleted(context);
      call.endWithStatus(reply.status());
      if (consumer.getException() == null) {
        result.completed(consumer.getResult());
      } else {
        result.failed(consumer.getException());
      }
    } catch (IOException | HttpException | RuntimeException e) {
      fail(consumer, e);
    }
  }

  private void fail(HttpAsyncResponseConsumer<Object> consumer, Exception failure) {
    consumer.failed(failure);
    failed(failure);
  }

  @Override
  public void completed(Object value) {
    held =
        call.afterDelay(
            timeoutMillis,
            () -> {
              if (call.resets()) {
                failed(new SocketException("Connection reset"));
              } else {
                HttpResponse response = context.getResponse();
                call.endWithStatus(response == null ? 0 : response.getStatusLine().getStatusCode());
                result.completed(value);
              }
            },
            () -> failed(timeout()));
  }

  private Exception timeout() {
    return new SocketTimeoutException(timeoutMillis + " milliseconds timeout on connection");
  }

  @Override
  public void failed(Exception failure) {
    call.end(failure);
    result.failed(failure);
  }

  @Override
  public void cancelled() {
    result.cancel();
  }
}
