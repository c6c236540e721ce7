package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.scope.Activity.Resource;
import dev.fusebox.core.scope.Blocker;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Hooks the one method behind {@code send} and {@code sendAsync}. No thread waits for a fault. */
@SuppressWarnings({"unchecked", "FutureReturnValueIgnored"}) // Bodies are the application's types.
public final class JdkHttpHandlers implements Handlers {
  private final ClientCalls calls;
  private final Attachments<Throwable, Boolean> namedErrors = new Attachments<>();

  public JdkHttpHandlers(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "send" -> (self, args) -> send();
      case "readBody" -> (self, args) -> readBody(self);
      default -> (self, args) -> sendAsync((HttpClient) self, args);
    };
  }

  /** It gives up at once on a thread that has been interrupted, which clean-up must not do. */
  private Exit send() {
    Deadline deadline = Deadline.current();
    Blocker cleanUp = deadline != null && deadline.forbidsIo() ? deadline.cleanUp() : null;
    return (returned, thrown) -> {
      if (cleanUp != null) {
        cleanUp.close();
      }
      if (deadline != null
          && returned instanceof HttpResponse<?> response
          && response.body() instanceof AutoCloseable body) {
        deadline.activity().opened(new Resource(response, body, null));
        deadline.activity().opened(new Resource(body, body, null));
      }
      return unwrapNamedError(thrown);
    };
  }

  /** {@code send} wraps most exceptions in an IOException, but a fault has named this one. */
  private @Nullable Answer unwrapNamedError(@Nullable Throwable thrown) {
    Throwable cause = thrown == null ? null : thrown.getCause();
    return cause != null && namedErrors.remove(cause) != null ? Answer.throwing(cause) : null;
  }

  private @Nullable Exit sendAsync(HttpClient client, Object[] args) {
    if (!(args[0] instanceof HttpRequest request) || args[1] == null) {
      return null;
    }
    BodyHandler<Object> bodyHandler = (BodyHandler<Object>) args[1];
    URI uri = request.uri();
    List<String> agents = request.headers().allValues("User-Agent");
    String userAgent = agents.isEmpty() ? null : agents.get(0);
    ClientCall call =
        calls.beginHttp(
            request.method(),
            uri.getScheme(),
            uri.getHost(),
            uri.getPort(),
            uri.getRawPath(),
            userAgent);
    if (call == null) {
      return null;
    }
    CallRecord traced = call.traced();
    if (traced != null) {
      args[0] = TracedRequests.copy(request, traced);
    }
    Throwable late = call.refusedByDeadline();
    if (late != null) {
      return Answer.returning(recorded(call, CompletableFuture.failedFuture(late)));
    }
    Injection injection = call.injection();
    if (injection != null && call.isReplaced()) {
      return Answer.returning(recorded(call, replace(call, injection, request, bodyHandler)));
    }
    // The future may wake the application before this hook hears of the end, but the head is
    // sooner.
    BodyHandler<Object> noting =
        head -> {
          call.noteRetryAfter(JdkHeads.of(head.statusCode(), head.headers()));
          return bodyHandler.apply(head);
        };
    WatchedBodyHandler watched =
        call.watchesBody() ? new WatchedBodyHandler(call, request.method(), noting) : null;
    BodyHandler<Object> reader = watched != null ? watched : noting;
    boolean isRepeat = HeldBodyHandler.isRepeat(bodyHandler);
    HeldBodyHandler held =
        injection == null
            ? null
            : new HeldBodyHandler(call, request, reader, isRepeat, calls.timer());
    args[1] = held != null ? held : reader;
    return (returned, thrown) -> {
      if (returned == null) {
        call.unsent();
        call.end(thrown);
        return null;
      }
      var response = recorded(call, (CompletableFuture<HttpResponse<Object>>) returned);
      if (held == null) {
        return null;
      }
      var result = held.finish(client, response);
      if (watched != null) {
        watched.endWith(result);
      }
      return Answer.returning(result);
    };
  }

  private CompletableFuture<HttpResponse<Object>> replace(
      ClientCall call, Injection injection, HttpRequest request, BodyHandler<Object> bodyHandler) {
    Throwable error =
        call.error(() -> new ConnectException().initCause(new ClosedChannelException()));
    if (error != null && injection.namesError()) {
      namedErrors.put(error, true);
    }
    CompletableFuture<HttpResponse<Object>> response = new CompletableFuture<>();
    // The application gets a dependent stage, whose failures are wrapped as the client's own are.
    CompletableFuture<HttpResponse<Object>> dependent = response.copy();
    Future<?> held =
        call.afterDelay(
            HeldBodyHandler.timeoutMillis(request),
            () -> {
              if (error == null) {
                InjectedJdkResponse.give(
                    call.reply(request.method()), request, bodyHandler, response, calls.timer());
              } else {
                response.completeExceptionally(error);
              }
            },
            () -> response.completeExceptionally(HeldBodyHandler.timeout()));
    dependent.whenComplete((unused, failure) -> held.cancel(false));
    return dependent;
  }

  private static CompletableFuture<HttpResponse<Object>> recorded(
      ClientCall call, CompletableFuture<HttpResponse<Object>> response) {
    call.endBy(
        () ->
            response.whenComplete(
                (answer, failure) -> {
                  if (answer == null) {
                    call.end(failure);
                  } else {
                    call.endWithStatus(answer.statusCode());
                  }
                }));
    Deadline deadline = Deadline.current();
    if (deadline != null) {
      deadline.activity().mayAwait(response);
    }
    return response;
  }

  /** Ends a wait for more of a streamed body, which before Java 20 swallows interrupts. */
  private static @Nullable Exit readBody(Object stream) {
    Deadline deadline = Deadline.current();
    if (deadline == null) {
      return null;
    }
    Blocker blocker = deadline.block(Blocker.Kind.INTERRUPTIBLE, () -> abort(stream));
    if (deadline.forbidsIo()) {
      abort(stream);
    }
    return (returned, thrown) -> {
      blocker.close();
      return null;
    };
  }

  private static void abort(Object stream) {
    IOException failure = WireErrors.deadlinePassed();
    try {
      ((Closeable) stream).close();
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
    ((Flow.Subscriber<?>) stream).onError(failure);
  }
}
