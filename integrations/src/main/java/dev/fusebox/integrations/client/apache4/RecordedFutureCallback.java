package dev.fusebox.integrations.client.apache4;

import dev.fusebox.control.Outcome;
import dev.fusebox.integrations.client.ClientCall;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.FutureCallback;
import org.jspecify.annotations.Nullable;

/** Records a call when its future completes, and then tells the application's own callback. */
final class RecordedFutureCallback implements FutureCallback<Object> {
  private final ClientCall call;
  private final HttpClientContext context;
  private final @Nullable FutureCallback<Object> own;

  RecordedFutureCallback(
      ClientCall call, HttpClientContext context, @Nullable FutureCallback<Object> own) {
    this.call = call;
    this.context = context;
    this.own = own;
  }

  @Override
  public void completed(Object value) {
    call.answered(Apache4Heads.of(context.getResponse()));
    if (own != null) {
      own.completed(value);
    }
  }

  @Override
  public void failed(Exception failure) {
    call.end(failure);
    if (own != null) {
      own.failed(failure);
    }
  }

  @Override
  public void cancelled() {
    call.end(Outcome.CANCELLED);
    if (own != null) {
      own.cancelled();
    }
  }
}
