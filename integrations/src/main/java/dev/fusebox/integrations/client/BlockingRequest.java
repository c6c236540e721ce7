package dev.fusebox.integrations.client;

import dev.fusebox.core.scope.Blocker;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import org.jspecify.annotations.Nullable;

/** An HTTP request that one hooked method sends, blocking until it has the response's head. */
public abstract class BlockingRequest implements Exit {
  private final ClientCall call;
  private final String method;
  private @Nullable Blocker cleanUp;

  protected BlockingRequest(ClientCall call, String method) {
    this.call = call;
    this.method = method;
  }

  /** How long the client waits for a response; 0 for ever. */
  protected abstract long timeoutMillis();

  /** Whether the application has cancelled the request. */
  protected abstract boolean isCancelled();

  /** What the client throws when nobody listens on the server's port. */
  protected abstract Throwable refused();

  /** The reply, as the hooked method would return it. */
  protected abstract Object response(InjectedReply reply);

  protected abstract ResponseHead headOf(Object response);

  /** What the handler of the hooked method returns. */
  public final Exit enter() {
    Throwable failure = call.refusedByDeadline();

    if (failure == null && call.isReplaced()) {
      failure = call.replace(timeoutMillis(), this::isCancelled, this::refused);
      if (failure == null) {
        Object response = response(call.reply(method));
        call.answered(headOf(response));
        return Answer.returning(response);
      }
    }
    if (failure != null) {
      call.end(failure);
      return Answer.throwing(failure);
    }
    Deadline deadline = call.isCleanUp() ? Deadline.current() : null;
    // These clients give up at once on a thread that has been interrupted.
    cleanUp = deadline == null ? null : deadline.cleanUp();
    call.open();
    return this;
  }

  @Override
  public final @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    call.close();
    if (cleanUp != null) {
      cleanUp.close();
    }
    if (returned == null) {
      call.end(thrown);
    } else {
      call.answered(headOf(returned));
    }
    return null;
  }
}
