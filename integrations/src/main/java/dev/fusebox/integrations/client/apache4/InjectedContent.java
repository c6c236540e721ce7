package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.InjectedReply;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.http.HttpException;
import org.apache.http.HttpResponse;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.BasicFuture;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;

/** A body that a fault gives to an asynchronous consumer. It has no connection to control. */
final class InjectedContent implements ContentDecoder, IOControl {
  private final ByteBuffer body;

  private final boolean last;

  /** Takes a piece of a body, and whether the body ends with it. */
  InjectedContent(ByteBuffer body, boolean last) {
    this.body = body;
    this.last = last;
  }

  /** Feeds a reply to a consumer, and completes the future with what that makes of it. */
  static void give(
      InjectedReply reply,
      HttpAsyncResponseConsumer<Object> consumer,
      HttpClientContext context,
      BasicFuture<Object> result) {
    try (consumer) {
      HttpResponse response = new InjectedApacheResponse(reply);
      context.setAttribute(HttpClientContext.HTTP_RESPONSE, response);
      consumer.responseReceived(response);
      InjectedContent content = new InjectedContent(ByteBuffer.wrap(reply.body()), true);
      // A consumer that takes nothing is waiting for room, which a body this small cannot need.
      for (int left = -1; !content.isCompleted() && left != content.remaining(); ) {
        left = content.remaining();
        consumer.consumeContent(content, content);
      }
      consumer.responseCompleted(context);

      if (consumer.getException() == null) {
        result.completed(consumer.getResult());
      } else {
        result.failed(consumer.getException());
      }
    } catch (IOException | HttpException | RuntimeException e) {
      consumer.failed(e);
      result.failed(e);
    }
  }

  int remaining() {
    return body.remaining();
  }

  @Override
  public int read(ByteBuffer into) {
    if (isCompleted()) {
      return -1;
    }
    int length = Math.min(into.remaining(), body.remaining());
    into.put(body.slice().limit(length));
    body.position(body.position() + length);
    return length;
  }

  @Override
  public boolean isCompleted() {
    return last && !body.hasRemaining();
  }

  @Override
  public void requestInput() {}

  @Override
  public void suspendInput() {}

  @Override
  public void requestOutput() {}

  @Override
  public void suspendOutput() {}

  @Override
  public void shutdown() {}
}
