package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.body.BodyFault;
import dev.fusebox.integrations.client.body.BodyHead;
import dev.fusebox.integrations.client.body.BodyTimeout;
import java.net.http.HttpClient;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Puts a call's fault and timeout on the body that the application's handler reads. */
final class WatchedBodyHandler implements BodyHandler<Object> {
  private final ClientCall call;
  private final String method;
  private final BodyHandler<Object> handler;
  private volatile @Nullable FaultySubscriber faulty;

  WatchedBodyHandler(ClientCall call, String method, BodyHandler<Object> handler) {
    this.call = call;
    this.method = method;
    this.handler = handler;
  }

  @Override
  public BodySubscriber<Object> apply(ResponseInfo info) {
    BodyHead head =
        BodyHead.of(
            method, info.statusCode(), name -> info.headers().firstValue(name).orElse(null));
    BodySubscriber<Object> reader = handler.apply(info);
    BodyTimeout timeout = BodyTimeout.of(call, head);
    if (timeout != null) {
      reader = new TimedSubscriber(reader, timeout);
    }
    BodyFault fault = BodyFault.of(call, head);
    if (fault == null) {
      return reader;
    }
    boolean http2 = info.version() != HttpClient.Version.HTTP_1_1;
    FaultySubscriber made = new FaultySubscriber(reader, fault, head, http2, call.timer());
    faulty = made;
    return made;
  }

  /** Ends a drip if its request fails. The client may have finished with the body by then. */
  void endWith(CompletableFuture<?> request) {
    var unused =
        request.whenComplete(
            (response, failure) -> {
              FaultySubscriber dripping = faulty;
              if (failure != null && dripping != null) {
                dripping.onError(failure);
              }
            });
  }
}
