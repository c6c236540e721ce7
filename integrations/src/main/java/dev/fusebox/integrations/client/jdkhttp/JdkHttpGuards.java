package dev.fusebox.integrations.client.jdkhttp;

import static java.lang.invoke.MethodType.methodType;

import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.guard.GuardedAsyncRequest;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.MethodHandle;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.net.http.HttpTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Guards the one method behind {@code send} and {@code sendAsync}. */
@SuppressWarnings({"unchecked", "FutureReturnValueIgnored"}) // Bodies are the application's types.
public final class JdkHttpGuards implements Handlers {
  private final ClientCalls calls;
  private final Internals internals;

  public JdkHttpGuards(ClientCalls calls, Internals internals) {
    this.calls = calls;
    this.internals = internals;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (role.equals("send")) {
      return (self, args) -> calls.hasGuards() ? new Send() : null;
    }
    MethodHandle sendAsync =
        internals
            .lookupIn(hooked)
            .findVirtual(
                hooked,
                "sendAsync",
                methodType(
                    CompletableFuture.class,
                    HttpRequest.class,
                    BodyHandler.class,
                    PushPromiseHandler.class,
                    Executor.class));
    return (self, args) -> calls.hasGuards() ? guard(sendAsync, self, args) : null;
  }

  private @Nullable Exit guard(MethodHandle sendAsync, Object client, Object[] args) {
    if (!(args[0] instanceof HttpRequest request)
        || args[1] == null
        || HeldBodyHandler.isRepeat(args[1])) {
      return null;
    }
    URI uri = request.uri();
    String userAgent = request.headers().firstValue("User-Agent").orElse(null);
    GuardedCall call =
        calls.guardHttp(
            request.method(),
            uri.getScheme(),
            uri.getHost(),
            uri.getPort(),
            uri.getRawPath(),
            userAgent,
            /* mayBlock= */ false);
    if (call == null) {
      return null;
    }
    Request guarded = new Request(call, sendAsync, client, args.clone());
    if (Scope.innermost() instanceof Send send) {
      send.request = guarded;
    }
    Deadline deadline = Deadline.current();
    if (deadline != null) {
      deadline.activity().mayAwait(guarded.result);
    }
    guarded.start();
    return Answer.returning(guarded.result);
  }

  /** A call of {@code send}, which throws a copy of a timeout that lacks the cause. */
  private static final class Send extends Scope implements Exit {
    @Nullable Request request;

    Send() {
      open();
    }

    @Override
    public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
      close();
      Throwable original = request == null ? null : request.timeout;
      if (thrown instanceof HttpTimeoutException && thrown.getCause() == null && original != null) {
        thrown.initCause(original.getCause());
      }
      return null;
    }
  }

  /** As with the client's own futures, cancelling any stage that depends on it ends the request. */
  private static final class Response<T> extends CompletableFuture<T> {
    private final Request request;

    Response(Request request) {
      this.request = request;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
      return new Response<>(request);
    }

    @Override
    public boolean cancel(boolean interrupt) {
      boolean cancelled = super.cancel(interrupt);
      if (cancelled && interrupt && !request.hasResult) {
        request.cancel();
        request.result.cancel(false);
      }
      return cancelled;
    }
  }

  private final class Request extends GuardedAsyncRequest {
    final CompletableFuture<HttpResponse<Object>> result = new Response<>(this);
    volatile boolean hasResult;
    volatile @Nullable Throwable timeout;

    private final MethodHandle sendAsync;
    private final Object client;
    private final Object[] args;
    private final HttpRequest request;
    private final BodyHandler<Object> handler;

    Request(GuardedCall call, MethodHandle sendAsync, Object client, Object[] args) {
      super(call, "the JDK's HttpClient", client.getClass());
      this.sendAsync = sendAsync;
      this.client = client;
      this.args = args;
      this.request = (HttpRequest) args[0];
      this.handler = (BodyHandler<Object>) args[1];
    }

    @Override
    protected void send(Attempt attempt) throws Throwable {
      // The application's handler sees one response at most, since it may write to a file.
      BodyHandler<Object> gate =
          head ->
              attempt.headArrived(JdkHeads.of(head.statusCode(), head.headers()))
                  ? handler.apply(head)
                  : BodySubscribers.replacing(null);
      var sent =
          (CompletableFuture<HttpResponse<Object>>)
              sendAsync.invoke(client, request, gate, args[2], args[3]);
      attempt.onAbort(() -> sent.cancel(true));
      sent.whenComplete(
          (response, failure) -> {
            if (response == null) {
              attempt.failed(failure);
            } else if (attempt.answered(JdkHeads.of(response.statusCode(), response.headers()))) {
              hasResult = true;
              result.complete(response);
            }
          });
    }

    /** Only a body that the JDK holds in memory is known to be the same the second time. */
    @Override
    protected boolean canReplay() {
      BodyPublisher body = request.bodyPublisher().orElse(null);
      return body == null
          || body.contentLength() == 0
          || BodyPublishers.ofByteArray(new byte[0]).getClass().isInstance(body);
    }

    @Override
    protected Throwable timeout(String message) {
      Throwable made = new HttpTimeoutException(message);
      timeout = made;
      return made;
    }

    @Override
    protected void fail(Throwable failure) {
      result.completeExceptionally(
          failure instanceof CompletionException ? failure : new CompletionException(failure));
    }

    @Override
    protected void respond(InjectedReply reply) {
      InjectedJdkResponse.give(reply, request, handler, result, calls.timer());
    }
  }
}
