package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.client.body.BodyFault;
import dev.fusebox.integrations.client.body.BodyHead;
import dev.fusebox.integrations.client.body.FaultyRelay;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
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
 * Cuts or drips the body on its way up the chain. The chain hears of the exchange's end only after
 * the body's, so the connection stays taken until then, and is discarded after a cut.
 */
final class FaultyCallback implements AsyncExecCallback {
  /** How much a connection sends before it asks for more room, as the client's own default. */
  private static final int WINDOW = 64 * 1024;

  private final ClientCall call;
  private final String method;
  private final AsyncExecChain.Scope scope;
  private final AsyncExecCallback above;

  /** Null until a response with a body has come. Until then everything is passed on. */
  private volatile @Nullable FaultyRelay relay;

  FaultyCallback(
      ClientCall call, String method, AsyncExecChain.Scope scope, AsyncExecCallback above) {
    this.call = call;
    this.method = method;
    this.scope = scope;
    this.above = above;
  }

  @Override
  public @Nullable AsyncDataConsumer handleResponse(
      HttpResponse response, @Nullable EntityDetails entity) throws HttpException, IOException {
    AsyncDataConsumer consumer = above.handleResponse(response, entity);
    BodyHead head = Apache5Calls.head(method, response);
    BodyFault fault = entity == null ? null : BodyFault.of(call, head);
    if (consumer == null || fault == null) {
      return consumer;
    }
    Body body = new Body(fault, head, consumer);
    relay = body.pieces;
    scope.cancellableDependency.setDependency(
        () -> {
          failed(new InterruptedIOException("Request cancelled"));
          return true;
        });
    body.pieces.start();
    return body;
  }

  @Override
  public void handleInformationResponse(HttpResponse response) throws HttpException, IOException {
    above.handleInformationResponse(response);
  }

  @Override
  public void completed() {
    FaultyRelay body = relay;
    if (body == null) {
      above.completed();
    } else {
      body.end();
    }
  }

  @Override
  public void failed(Exception failure) {
    FaultyRelay body = relay;
    if (body == null) {
      above.failed(failure);
    } else {
      body.fail(failure);
    }
  }

  private final class Body implements AsyncDataConsumer, FaultyRelay.Receiver {
    final FaultyRelay pieces;
    private final BodyHead head;
    private final AsyncDataConsumer consumer;
    private final boolean http2 = Apache5Calls.isHttp2(scope.clientContext);

    /** How many more bytes the consumer has room for. */
    private final AtomicLong room = new AtomicLong(WINDOW);

    private volatile @Nullable List<? extends Header> trailers;

    Body(BodyFault fault, BodyHead head, AsyncDataConsumer consumer) {
      this.pieces = new FaultyRelay(fault, this, call.timer());
      this.head = head;
      this.consumer = consumer;
    }

    @Override
    public void updateCapacity(CapacityChannel connection) {
      pieces.whenRoom(
          () -> {
            try {
              connection.update(WINDOW);
            } catch (IOException e) {
              pieces.fail(e);
            }
          });
    }

    /** A client that shares its connections discards none, so an exception resets the stream. */
    @Override
    public void consume(ByteBuffer data) throws IOException {
      if (pieces.isOver() && http2) {
        throw new H2StreamResetException(H2Error.CANCEL, "Request cancelled");
      }
      pieces.offer(data);
    }

    @Override
    public void streamEnd(@Nullable List<? extends Header> given) {
      trailers = given;
    }

    @Override
    public void releaseResources() {}

    @Override
    public void take(ByteBuffer piece) throws IOException {
      if (room.get() <= 0) {
        return;
      }
      int length = piece.remaining();
      consumer.consume(piece.slice());
      piece.position(piece.limit());
      if (room.addAndGet(-length) <= 0) {
        room.set(0);
        consumer.updateCapacity(
            more -> {
              room.addAndGet(more);
              pieces.wake();
            });
      }
    }

    @Override
    public void ended() throws HttpException, IOException {
      consumer.streamEnd(trailers);
      above.completed();
      consumer.releaseResources();
    }

    @Override
    public void brokenOff(long given) throws HttpException, IOException {
      IOException noticed =
          http2
              ? new H2StreamResetException(H2Error.INTERNAL_ERROR, "Stream reset (2)")
              : Apache5Calls.cutShort(head, given);
      if (noticed != null) {
        throw noticed;
      }
      scope.execRuntime.discardEndpoint();
      ended();
    }

    @Override
    public void bodyFailed(Throwable failure) {
      above.failed(WireErrors.asException(failure));
      consumer.releaseResources();
    }
  }
}
