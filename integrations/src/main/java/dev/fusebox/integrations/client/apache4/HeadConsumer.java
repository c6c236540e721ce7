package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ClientCall;
import java.io.IOException;
import org.apache.http.HttpException;
import org.apache.http.HttpResponse;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;

/**
 * Tells a call of its response's {@code Retry-After} as the head arrives. The client's future wakes
 * the application before it runs any callback, which would be too late for a retry.
 */
record HeadConsumer<T>(ClientCall call, HttpAsyncResponseConsumer<T> consumer)
    implements HttpAsyncResponseConsumer<T> {
  @Override
  public void responseReceived(HttpResponse response) throws IOException, HttpException {
    call.noteRetryAfter(Apache4Heads.of(response));
    consumer.responseReceived(response);
  }

  @Override
  public void consumeContent(ContentDecoder decoder, IOControl control) throws IOException {
    consumer.consumeContent(decoder, control);
  }

  @Override
  public void responseCompleted(HttpContext context) {
    consumer.responseCompleted(context);
  }

  @Override
  public void failed(Exception failure) {
    consumer.failed(failure);
  }

  @Override
  public Exception getException() {
    return consumer.getException();
  }

  @Override
  public T getResult() {
    return consumer.getResult();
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
    consumer.close();
  }
}
