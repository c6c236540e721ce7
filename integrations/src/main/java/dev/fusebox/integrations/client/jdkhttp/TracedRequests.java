package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.core.tester.trace.HttpWrite;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.nio.ByteBuffer;
import java.util.concurrent.Flow;

/** Makes the copy of a request that a traced call sends. */
final class TracedRequests {
  private TracedRequests() {}

  /** The same request, with the tester's header if it is due, and with a body that is watched. */
  static HttpRequest copy(HttpRequest request, CallRecord call) {
    HttpRequest.Builder copy = HttpRequest.newBuilder(request, (name, value) -> true);
    call.passHeaderOn(copy::setHeader);
    request.headers().map().forEach((name, all) -> call.header(name, String.join(",", all)));
    HttpWrite content = call.content();
    if (content != null) {
      BodyPublisher body = request.bodyPublisher().orElse(null);
      if (body == null || body.contentLength() == 0) {
        content.bodyEnded();
      } else {
        copy.method(request.method(), new WatchedBody(body, content));
      }
    }
    return copy.build();
  }

  private record WatchedBody(BodyPublisher body, HttpWrite content) implements BodyPublisher {
    @Override
    public long contentLength() {
      return body.contentLength();
    }

    @Override
    public void subscribe(Flow.Subscriber<? super ByteBuffer> client) {
      body.subscribe(new Watcher(client, content));
    }
  }

  private record Watcher(Flow.Subscriber<? super ByteBuffer> client, HttpWrite content)
      implements Flow.Subscriber<ByteBuffer> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      client.onSubscribe(subscription);
    }

    @Override
    public void onNext(ByteBuffer part) {
      content.body(part);
      client.onNext(part);
    }

    @Override
    public void onError(Throwable failure) {
      client.onError(failure);
    }

    @Override
    public void onComplete() {
      content.bodyEnded();
      client.onComplete();
    }
  }
}
