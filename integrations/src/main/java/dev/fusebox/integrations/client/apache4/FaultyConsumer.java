package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.client.body.BodyFault;
import dev.fusebox.integrations.client.body.BodyHead;
import dev.fusebox.integrations.client.body.FaultyRelay;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.http.HttpException;
import org.apache.http.HttpResponse;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * Cuts or drips the body on its way to the application's consumer. The client may finish with the
 * response long before that consumer does, so this takes the client's callback too, and completes
 * the request itself.
 */
final class FaultyConsumer implements HttpAsyncResponseConsumer<Object>, FaultyRelay.Receiver {
  private final ClientCall call;
  private final String method;
  private final HttpAsyncResponseConsumer<Object> consumer;
  private final HttpContext context;
  private final HeldRequest request;
  private volatile @Nullable BodyHead head;

  /** Null until a response with a body has come. Until then everything is passed on. */
  private volatile @Nullable FaultyRelay relay;

  FaultyConsumer(
      ClientCall call,
      String method,
      HttpAsyncResponseConsumer<Object> consumer,
      HttpContext context,
      HeldRequest request) {
    this.call = call;
    this.method = method;
    this.consumer = consumer;
    this.context = context;
    this.request = request;
  }

  @Override
  public void responseReceived(HttpResponse response) throws IOException, HttpException {
    consumer.responseReceived(response);
    BodyHead read = WatchedEntity.head(method, response);
    BodyFault fault = BodyFault.of(call, read);
    if (fault != null) {
      FaultyRelay made = new FaultyRelay(fault, this, call.timer());
      head = read;
      relay = made;
      request.holdBody(made);
    }
  }

  @Override
  public void consumeContent(ContentDecoder decoder, IOControl control) throws IOException {
    FaultyRelay body = relay;
    if (body == null) {
      consumer.consumeContent(decoder, control);
      return;
    }
    ByteBuffer piece = ByteBuffer.allocate(8192);
    while (decoder.read(piece.clear()) > 0) {
      body.offer(piece.flip());
    }
    // After the last piece the connection is the next request's, and must not be left suspended.
    if (!decoder.isCompleted()) {
      control.suspendInput();
      body.whenRoom(control::requestInput);
    }
  }

  @Override
  public void responseCompleted(HttpContext completed) {
    FaultyRelay body = relay;
    if (body == null) {
      consumer.responseCompleted(completed);
    } else {
      body.end();
    }
  }

  @Override
  public @Nullable Exception getException() {
    return relay == null ? consumer.getException() : null;
  }

  @Override
  public @Nullable Object getResult() {
    return relay == null ? consumer.getResult() : null;
  }

  @Override
  public boolean isDone() {
    return consumer.isDone();
  }

  @Override
  public boolean cancel() {
    return consumer.cancel();
  }

  @Override
  public void close() throws IOException {
    if (relay == null) {
      consumer.close();
    }
  }

  @Override
  public void failed(Exception failure) {
    FaultyRelay body = relay;
    if (body == null) {
      consumer.failed(failure);
    } else {
      body.fail(failure);
    }
  }

  /** What the client must tell of the exchange's end, which for a body is not the request's. */
  FutureCallback<Object> callback() {
    return new FutureCallback<>() {
      @Override
      public void completed(Object value) {
        if (relay == null) {
          request.completed(value);
        }
      }

      @Override
      public void failed(Exception failure) {
        if (relay == null) {
          request.failed(failure);
        }
      }

      @Override
      public void cancelled() {
        request.cancelled();
      }
    };
  }

  @Override
  public void take(ByteBuffer piece) throws IOException {
    InjectedContent content = new InjectedContent(piece, /* last= */ false);
    consumer.consumeContent(content, content);
  }

  @Override
  public void ended() throws Exception {
    InjectedContent end = new InjectedContent(ByteBuffer.allocate(0), /* last= */ true);
    consumer.consumeContent(end, end);
    consumer.responseCompleted(context);
    if (consumer.getException() != null) {
      throw consumer.getException();
    }
    Object result = consumer.getResult();
    consumer.close();
    request.finish(result);
  }

  @Override
  public void brokenOff(long given) throws Exception {
    IOException noticed = WatchedEntity.cutShort(Objects.requireNonNull(head), given);
    if (noticed != null) {
      throw noticed;
    }
    ended();
    request.stopExchange();
  }

  @Override
  public void bodyFailed(Throwable failure) {
    Exception exception = WireErrors.asException(failure);
    try (consumer) {
      consumer.failed(exception);
    } catch (IOException e) {
      exception.addSuppressed(e);
    }
    request.failed(exception);
    request.stopExchange();
  }
}
