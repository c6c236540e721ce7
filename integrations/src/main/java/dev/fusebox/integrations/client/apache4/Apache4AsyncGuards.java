package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.client.guard.GuardedAsyncRequest;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import org.apache.http.HttpException;
import org.apache.http.HttpHost;
import org.apache.http.RequestLine;
import org.apache.http.client.protocol.HttpClientContext;
import org.apache.http.concurrent.BasicFuture;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.nio.client.HttpAsyncClient;
import org.apache.http.nio.protocol.BasicAsyncRequestProducer;
import org.apache.http.nio.protocol.BasicAsyncResponseConsumer;
import org.apache.http.nio.protocol.HttpAsyncRequestProducer;
import org.apache.http.nio.protocol.HttpAsyncResponseConsumer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Guards the one method through which HttpAsyncClient 4 executes a request. */
@SuppressWarnings("unchecked") // The result's type is the application's affair.
public final class Apache4AsyncGuards implements Handlers {
  private final ClientCalls calls;

  public Apache4AsyncGuards(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> calls.hasGuards() ? guard((HttpAsyncClient) self, args) : null;
  }

  private @Nullable Exit guard(HttpAsyncClient client, Object[] args)
      throws IOException, HttpException {
    HttpAsyncRequestProducer producer = (HttpAsyncRequestProducer) args[0];
    HttpHost host = producer.getTarget();
    RequestLine line = producer.generateRequest().getRequestLine();
    GuardedCall call =
        host == null
            ? null
            : calls.guardHttp(
                line.getMethod(),
                host.getSchemeName(),
                host.getHostName(),
                host.getPort(),
                line.getUri(),
                null,
                /* mayBlock= */ false);
    if (call == null) {
      return null;
    }
    Request request = new Request(call, client, args);
    request.start();
    return Answer.returning(request.result);
  }

  private static final class Request extends GuardedAsyncRequest {
    final BasicFuture<Object> result;
    private final HttpAsyncClient client;
    private final HttpAsyncRequestProducer producer;
    private final HttpAsyncResponseConsumer<Object> consumer;
    private final HttpClientContext context;
    private boolean again;

    Request(GuardedCall call, HttpAsyncClient client, Object[] args) {
      super(call, "Apache HttpAsyncClient 4", client.getClass());
      this.client = client;
      producer = (HttpAsyncRequestProducer) args[0];
      consumer = (HttpAsyncResponseConsumer<Object>) args[1];
      context =
          args[2] == null
              ? HttpClientContext.create()
              : HttpClientContext.adapt((HttpContext) args[2]);
      result =
          new BasicFuture<>((FutureCallback<Object>) args[3]) {
            @Override
            public boolean cancel(boolean interrupt) {
              boolean cancelled = super.cancel(interrupt);
              if (cancelled) {
                Request.this.cancel();
                consumer.cancel();
                release();
              }
              return cancelled;
            }
          };
    }

    @Override
    protected void send(Attempt attempt) throws IOException {
      if (again) {
        producer.resetRequest();
      }
      again = true;
      // The usual consumer only buffers, so each attempt has its own, and may fail at any point.
      HttpAsyncResponseConsumer<?> buffer = new BasicAsyncResponseConsumer();
      GatedConsumer reader =
          consumer.getClass().equals(buffer.getClass())
              ? new GatedConsumer(
                  (HttpAsyncResponseConsumer<Object>) buffer,
                  head -> !head.invitesRetry() || attempt.answered(head))
              : new GatedConsumer(consumer, attempt::headArrived);
      Future<?> sent = client.execute(producer, reader, context, reporting(attempt));
      attempt.onAbort(() -> sent.cancel(true));
    }

    private FutureCallback<Object> reporting(Attempt attempt) {
      return new FutureCallback<>() {
        @Override
        public void completed(Object value) {
          if (attempt.answered(Apache4Heads.of(context.getResponse()))) {
            release();
            result.completed(value);
          }
        }

        @Override
        public void failed(Exception failure) {
          attempt.failed(failure);
        }

        @Override
        public void cancelled() {
          attempt.failed(new CancellationException("Request cancelled"));
        }
      };
    }

    /** The client closes the producer after each attempt, which only the usual one survives. */
    @Override
    protected boolean canReplay() {
      return producer instanceof BasicAsyncRequestProducer && producer.isRepeatable();
    }

    @Override
    protected void fail(Throwable failure) {
      Exception exception = WireErrors.asException(failure);
      consumer.failed(exception);
      release();
      result.failed(exception);
    }

    @Override
    protected void respond(InjectedReply reply) {
      close(producer);
      InjectedContent.give(reply, consumer, context, result);
    }

    private void release() {
      close(producer);
      close(consumer);
    }

    private static void close(Closeable part) {
      try {
        part.close();
      } catch (IOException e) {
        // The client itself only logs this, since the request has its result.
      }
    }
  }
}
