package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.client.guard.GuardedAsyncRequest;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChain;
import org.apache.hc.client5.http.async.AsyncExecChainHandler;
import org.apache.hc.client5.http.async.AsyncExecRuntime;
import org.apache.hc.core5.concurrent.ComplexCancellable;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.jspecify.annotations.Nullable;

/** Guards the asynchronous client, at the link of its chain that connects. */
public final class AsyncGuards implements Handlers {
  private final ClientCalls calls;

  public AsyncGuards(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> calls.hasGuards() ? guard((AsyncExecChainHandler) self, args) : null;
  }

  private @Nullable Exit guard(AsyncExecChainHandler link, Object[] args) {
    AsyncExecChain.Scope scope = (AsyncExecChain.Scope) args[2];
    GuardedCall call =
        Apache5Calls.guard(calls, scope.route, (HttpRequest) args[0], /* mayBlock= */ false);
    if (call == null) {
      return null;
    }
    Request request = new Request(call, link, args);
    scope.cancellableDependency.setDependency(
        () -> {
          request.stop();
          return true;
        });
    request.start();
    return Answer.returning(null);
  }

  private static final class Request extends GuardedAsyncRequest {
    private final AsyncExecChainHandler link;
    private final HttpRequest request;
    private final @Nullable AsyncEntityProducer body;
    private final AsyncExecChain.Scope scope;
    private final AsyncExecChain chain;
    private final AsyncExecCallback above;

    /** The next link adds headers, and refuses a request that has them already. */
    private final Header[] headers;

    /** Whether the chain above has been told of the end. */
    private final AtomicBoolean ended = new AtomicBoolean();

    private boolean again;

    Request(GuardedCall call, AsyncExecChainHandler link, Object[] args) {
      super(call, "Apache HttpClient 5 (async)", link.getClass());
      this.link = link;
      request = (HttpRequest) args[0];
      body = (AsyncEntityProducer) args[1];
      scope = (AsyncExecChain.Scope) args[2];
      chain = (AsyncExecChain) args[3];
      above = (AsyncExecCallback) args[4];
      headers = request.getHeaders();
    }

    /** The application's future is cancelled, and the chain above has resources to release. */
    void stop() {
      if (!ended.get()) {
        cancel();
        fail(new InterruptedIOException("Request cancelled"));
      }
    }

    @Override
    protected void send(Attempt attempt) throws HttpException, IOException {
      // A retry has a connection of its own, which no late event of an earlier attempt can reach.
      boolean retry = again;
      AsyncExecRuntime runtime = retry ? scope.execRuntime.fork() : scope.execRuntime;
      again = true;
      if (retry) {
        request.setHeaders(headers);
        if (body != null) {
          body.releaseResources();
        }
      }
      ComplexCancellable pending = new ComplexCancellable();
      attempt.onAbort(
          () -> {
            pending.cancel();
            giveUp(runtime);
          });
      AsyncExecChain.Scope own =
          new AsyncExecChain.Scope(
              scope.exchangeId,
              scope.route,
              scope.originalRequest,
              pending,
              scope.clientContext,
              runtime,
              scope.scheduler,
              scope.execCount);
      link.execute(request, body, own, chain, new Gate(attempt, retry ? runtime : null));
    }

    /**
     * A connection that the pool has lent is closed, as the client does after any failure, since
     * not every version resets a cancelled stream. The HTTP/2-only client shares its connections.
     */
    private void giveUp(AsyncExecRuntime connection) {
      if (connection.getClass().getSimpleName().equals("InternalH2AsyncExecRuntime")) {
        connection.releaseEndpoint();
      } else {
        connection.discardEndpoint();
      }
    }

    /** Passes an attempt up the chain only if the guards let its response through. */
    private final class Gate implements AsyncExecCallback {
      private final Attempt attempt;

      /** Null if the chain above knows the attempt's connection, and gives it back itself. */
      private final @Nullable AsyncExecRuntime forked;

      private volatile boolean open;

      Gate(Attempt attempt, @Nullable AsyncExecRuntime forked) {
        this.attempt = attempt;
        this.forked = forked;
      }

      @Override
      public @Nullable AsyncDataConsumer handleResponse(
          HttpResponse response, @Nullable EntityDetails entity) throws HttpException, IOException {
        open = attempt.answered(Apache5Heads.of(response));
        return open ? above.handleResponse(response, entity) : null;
      }

      @Override
      public void handleInformationResponse(HttpResponse response)
          throws HttpException, IOException {
        above.handleInformationResponse(response);
      }

      @Override
      public void completed() {
        if (open && ended.compareAndSet(false, true)) {
          if (forked != null) {
            forked.releaseEndpoint();
          }
          above.completed();
        }
      }

      @Override
      public void failed(Exception failure) {
        if (forked != null) {
          giveUp(forked);
        }
        attempt.failed(failure);
      }
    }

    @Override
    protected boolean canReplay() {
      return body == null || body.isRepeatable();
    }

    @Override
    protected void fail(Throwable failure) {
      if (ended.compareAndSet(false, true)) {
        above.failed(WireErrors.asException(failure));
      }
    }

    @Override
    protected void respond(InjectedReply reply) {
      if (ended.compareAndSet(false, true)) {
        AsyncHandlers.respond(reply, above);
      }
    }
  }
}
