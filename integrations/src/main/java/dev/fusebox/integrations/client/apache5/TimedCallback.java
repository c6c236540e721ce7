package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.body.BodyTimeout;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChain;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.jspecify.annotations.Nullable;

/** Fails an exchange whose body is still coming at its dependency's timeout. */
final class TimedCallback implements AsyncExecCallback {
  private final ClientCall call;
  private final String method;
  private final AsyncExecChain.Scope scope;
  private final AsyncExecCallback above;
  private final AtomicBoolean over = new AtomicBoolean();
  private volatile @Nullable BodyTimeout timeout;

  TimedCallback(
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
    BodyTimeout left =
        entity == null ? null : BodyTimeout.of(call, Apache5Calls.head(method, response));
    if (left != null) {
      timeout = left;
      left.arm(() -> timedOut(left));
    }
    return consumer;
  }

  private void timedOut(BodyTimeout left) {
    if (end()) {
      above.failed(left.exception(SocketTimeoutException::new));
      // Under guards this is the attempt's own, and stops only the exchange.
      scope.cancellableDependency.cancel();
    }
  }

  @Override
  public void handleInformationResponse(HttpResponse response) throws HttpException, IOException {
    above.handleInformationResponse(response);
  }

  @Override
  public void completed() {
    if (end()) {
      above.completed();
    }
  }

  @Override
  public void failed(Exception failure) {
    if (end()) {
      above.failed(failure);
    }
  }

  /** Returns false if the exchange was over already. */
  private boolean end() {
    BodyTimeout left = timeout;
    if (left != null) {
      left.disarm();
    }
    return over.compareAndSet(false, true);
  }
}
