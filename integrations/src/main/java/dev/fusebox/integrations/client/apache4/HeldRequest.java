package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.client.body.FaultyRelay;
import java.net.SocketTimeoutException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.BasicFuture;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.jspecify.annotations.Nullable;

/** The application's future for a request that meets a fault or a deadline. */
final class HeldRequest implements FutureCallback<Object> {
  private final ClientCall call;
  private final HttpClientContext context;
  private final long timeoutMillis;
  private final BasicFuture<Object> result;
  private volatile @Nullable Future<?> exchange;
  private volatile @Nullable Future<?> held;
  private volatile @Nullable FaultyRelay body;

  HeldRequest(
      ClientCall call,
      HttpClientContext context,
      long timeoutMillis,
      FutureCallback<Object> callback) {
    this.call = call;
    this.context = context;
    this.timeoutMillis = timeoutMillis;
    this.result =
        new BasicFuture<>(callback) {
          @Override
          public boolean cancel(boolean interrupt) {

            stop(held);
            stop(exchange);
            boolean cancelled = super.cancel(interrupt);
            FaultyRelay pieces = body;
            if (pieces != null) {
              pieces.fail(new CancellationException("Request cancelled"));
            }
            return cancelled;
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

  /** Starts a body that is cut or drips, once the delay has passed. Cancelling ends it. */
  void holdBody(FaultyRelay pieces) {
    body = pieces;
    held = call.afterDelay(timeoutMillis, pieces::start, () -> pieces.fail(timeout()));
  }

  /** Completes a request whose delay has passed already. */
  void finish(Object value) {
    result.completed(value);
  }

  /** Closes the connection, unless the client has finished with it. */
  void stopExchange() {
    stop(exchange);
  }

  /** Answers without sending anything: with the deadline's exception, or else as the fault says. */
  void replace(
      String method, @Nullable Exception late, HttpAsyncResponseConsumer<Object> consumer) {
    if (late != null) {
      fail(consumer, late);
      return;
    }
    Throwable error = call.error(WireErrors::refused);
    held =
        call.afterDelay(
            timeoutMillis,
            () -> {
              if (error == null) {
                InjectedContent.give(call.reply(method), consumer, context, result);
              } else {
                fail(consumer, WireErrors.asException(error));
              }
            },
            () -> fail(consumer, timeout()));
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
                failed(WireErrors.reset());
              } else {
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

    result.failed(failure);
  }

  @Override
  public void cancelled() {
    result.cancel();
  }
}
