package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.DelayedEvents;
import dev.fusebox.integrations.client.WireErrors;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChain;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http2.H2Error;
import org.apache.hc.core5.http2.H2StreamResetException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a response from the rest of the chain until a fault's delay has passed. It grants the
 * connection no more capacity meanwhile, so it buffers one window of the body at most.
 */
final class HeldCallback implements AsyncExecCallback, AsyncDataConsumer {
  private final ClientCall call;
  private final AsyncExecChain.Scope scope;
  private final AsyncExecCallback above;
  private final DelayedEvents gate =
      new DelayedEvents(error -> failed(WireErrors.asException(error)));
  private volatile @Nullable Future<?> held;
  private volatile @Nullable AsyncDataConsumer consumer;

  HeldCallback(ClientCall call, AsyncExecChain.Scope scope, AsyncExecCallback above) {
    this.call = call;
    this.scope = scope;
    this.above = above;
  }

  /** Fails with an injected error, once the delay has passed. */
  void failLater(Exception error) {
    hold(() -> failed(error));
  }

  @Override
  public AsyncDataConsumer handleResponse(HttpResponse response, @Nullable EntityDetails entity) {
    hold(
        () -> {
          if (call.resets()) {
            failed(WireErrors.reset());
          } else {
            gate.open(() -> consumer = above.handleResponse(response, entity));
          }
        });
    return this;
  }

  private void hold(Runnable passed) {
    long timeout = Apache5Calls.timeoutMillis(scope.clientContext);
    Future<?> delay =
        call.afterDelay(timeout, passed, () -> failed(timedOut(timeout + " MILLISECONDS")));
    held = delay;
    if (!delay.isDone()) {
      scope.cancellableDependency.setDependency(
          () -> {
            failed(new InterruptedIOException("Request cancelled"));
            return true;
          });
    }
  }

  private Exception timedOut(String timeout) {
    return Apache5Calls.isHttp2(scope.clientContext)
        ? new H2StreamResetException(
            H2Error.NO_ERROR, "Timeout due to inactivity (" + timeout + ")")
        : new SocketTimeoutException(timeout);
  }

  @Override
  public void handleInformationResponse(HttpResponse response) throws HttpException, IOException {
    above.handleInformationResponse(response);
  }

  @Override
  public void updateCapacity(CapacityChannel channel) {
    gate.pass(
        () -> {
          AsyncDataConsumer taker = consumer;
          if (taker == null) {
            channel.update(Integer.MAX_VALUE);
          } else {
            taker.updateCapacity(channel);
          }
        });
  }

  @Override
  public void consume(ByteBuffer data) {
    ByteBuffer copy = ByteBuffer.allocate(data.remaining()).put(data).flip();
    gate.pass(
        () -> {
          AsyncDataConsumer taker = consumer;
          if (taker != null) {
            taker.consume(copy);
          }
        });
  }

  @Override
  public void streamEnd(@Nullable List<? extends Header> trailers) {
    gate.pass(
        () -> {
          AsyncDataConsumer taker = consumer;
          if (taker != null) {
            taker.streamEnd(trailers);
          }
        });
  }

  @Override
  public void releaseResources() {
    gate.pass(this::releaseConsumer);
  }

  private void releaseConsumer() {
    AsyncDataConsumer taker = consumer;
    if (taker != null) {
      taker.releaseResources();
    }
  }

  @Override
  public void completed() {
    gate.pass(
        () -> {
          above.completed();
          releaseConsumer();
          gate.shut();
        });
  }

  @Override
  public void failed(Exception failure) {
    if (gate.shut()) {
      Future<?> delay = held;
      if (delay != null) {
        delay.cancel(false);
      }
      above.failed(failure);
      releaseConsumer();
    }
  }
}
