package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.integrations.client.body.BodyFault;
import dev.fusebox.integrations.client.body.BodyHead;
import dev.fusebox.integrations.client.body.FaultyRelay;
import java.io.EOFException;
import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Stands between the client and the application's subscriber, and cuts or drips the body. */
final class FaultySubscriber
    implements BodySubscriber<Object>, Flow.Subscription, FaultyRelay.Receiver {
  private final BodySubscriber<Object> reader;
  private final BodyHead head;
  private final boolean http2;
  private final FaultyRelay relay;
  private final AtomicLong demand = new AtomicLong();
  private final CompletableFuture<Object> body = new CompletableFuture<>();

  /** Null once the real body is over, since its connection may then be another request's. */
  private volatile Flow.@Nullable Subscription source;

  FaultySubscriber(
      BodySubscriber<Object> reader,
      BodyFault fault,
      BodyHead head,
      boolean http2,
      Executor executor) {
    this.reader = reader;
    this.head = head;
    this.http2 = http2;
    this.relay = new FaultyRelay(fault, this, executor);
  }

  @Override
  public CompletionStage<Object> getBody() {
    InjectedJdkResponse.pipe(reader.getBody(), body);
    return body;
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    source = subscription;
    reader.onSubscribe(this);
    relay.start();
    relay.whenRoom(this::readMore);
  }

  @Override
  public void onNext(List<ByteBuffer> pieces) {
    pieces.forEach(relay::offer);
    relay.whenRoom(this::readMore);
  }

  private void readMore() {
    Flow.Subscription open = source;
    if (open != null) {
      open.request(1);
    }
  }

  @Override
  public void onError(Throwable failure) {
    source = null;
    relay.fail(failure);
  }

  @Override
  public void onComplete() {
    source = null;
    relay.end();
  }

  @Override
  public void request(long count) {
    demand.accumulateAndGet(count, (had, more) -> had + more < 0 ? Long.MAX_VALUE : had + more);
    relay.wake();
  }

  @Override
  public void cancel() {
    relay.cancel();
    Flow.Subscription open = source;
    source = null;
    if (open != null) {
      open.cancel();
    }
  }

  @Override
  public void take(ByteBuffer piece) {
    if (demand.get() > 0) {
      demand.decrementAndGet();
      ByteBuffer taken = piece.slice();
      piece.position(piece.limit());
      reader.onNext(List.of(taken));
    }
  }

  @Override
  public void ended() {
    reader.onComplete();
  }

  @Override
  public void brokenOff(long given) {
    if (http2) {
      bodyFailed(new IOException("Received RST_STREAM: Internal error"));
    } else if (head.endsWithConnection()) {
      ended();
      cancel();
    } else {
      String state =
          head.chunked()
              ? "chunked transfer encoding, state: READING_LENGTH"
              : "fixed content-length: " + head.length() + ", bytes received: " + given;
      bodyFailed(new IOException(state, new EOFException("EOF reached while reading")));
    }
  }

  @Override
  public void bodyFailed(Throwable failure) {
    try {
      reader.onError(failure);
    } finally {
      body.completeExceptionally(failure);
      cancel();
    }
  }
}
