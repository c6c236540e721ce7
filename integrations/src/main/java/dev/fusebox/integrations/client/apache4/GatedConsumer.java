package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ResponseHead;
import java.io.IOException;
import java.util.function.Predicate;
import org.apache.http.HttpException;
import org.apache.http.HttpResponse;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * Passes an attempt's response to a consumer only if the guards let it through. It never fails or
 * closes that consumer, which may yet be given another attempt's response.
 */
final class GatedConsumer implements HttpAsyncResponseConsumer<Object> {
  private final HttpAsyncResponseConsumer<Object> consumer;
  private final Predicate<ResponseHead> passes;
  private volatile boolean open;

  /** Takes a consumer, and what decides by a response's head whether it gets the response. */
  GatedConsumer(HttpAsyncResponseConsumer<Object> consumer, Predicate<ResponseHead> passes) {
    this.consumer = consumer;
    this.passes = passes;
  }

  @Override
  public void responseReceived(HttpResponse response) throws IOException, HttpException {
    open = passes.test(Apache4Heads.of(response));
    if (open) {
      consumer.responseReceived(response);
    }
  }

  @Override
  public void consumeContent(ContentDecoder decoder, IOControl control) throws IOException {
    if (open) {
      consumer.consumeContent(decoder, control);
    } else {
      control.shutdown();
    }
  }

  @Override
  public void responseCompleted(HttpContext context) {
    if (open) {
      consumer.responseCompleted(context);
    }
  }

  @Override
  public @Nullable Exception getException() {
    return open ? consumer.getException() : null;
  }

  @Override
  public @Nullable Object getResult() {
    return open ? consumer.getResult() : null;
  }

  @Override
  public boolean isDone() {
    return open && consumer.isDone();
  }

  @Override
  public void failed(Exception failure) {}

  @Override
  public boolean cancel() {
    return true;
  }

  @Override
  public void close() {}
}
