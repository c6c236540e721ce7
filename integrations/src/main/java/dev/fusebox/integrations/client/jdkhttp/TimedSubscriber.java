package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.integrations.client.body.BodyTimeout;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;

/**
 * Fails a body at its dependency's timeout. The lock keeps the alarm's signal apart from the
 * client's, as a subscriber may expect.
 */
final class TimedSubscriber implements BodySubscriber<Object> {
  private final BodySubscriber<Object> reader;
  private final BodyTimeout timeout;
  private boolean over;

  TimedSubscriber(BodySubscriber<Object> reader, BodyTimeout timeout) {
    this.reader = reader;
    this.timeout = timeout;
  }

  @Override
  public CompletionStage<Object> getBody() {
    return reader.getBody();
  }

  @Override
  public synchronized void onSubscribe(Flow.Subscription source) {
    timeout.arm(() -> timedOut(source));
    reader.onSubscribe(
        new Flow.Subscription() {
          @Override
          public void request(long count) {
            source.request(count);
          }

          @Override
          public void cancel() {
            timeout.disarm();
            source.cancel();
          }
        });
  }

  private void timedOut(Flow.Subscription source) {
    synchronized (this) {
      if (!end()) {
        return;
      }
      reader.onError(timeout.exception(HttpTimeoutException::new));
    }
    source.cancel();
  }

  @Override
  public synchronized void onNext(List<ByteBuffer> pieces) {
    if (!over) {
      reader.onNext(pieces);
    }
  }

  @Override
  public synchronized void onError(Throwable failure) {
    if (end()) {
      reader.onError(failure);
    }
  }

  @Override
  public synchronized void onComplete() {
    if (end()) {
      reader.onComplete();
    }
  }

  /** Returns false if the body was over already. */
  private boolean end() {
    boolean first = !over;
    over = true;
    timeout.disarm();
    return first;
  }
}
