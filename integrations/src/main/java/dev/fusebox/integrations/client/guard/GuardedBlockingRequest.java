package dev.fusebox.integrations.client.guard;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.hook.Answer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request whose thread waits for the guards, and sends each attempt itself. The timeout stops
 * that thread as a method's does.
 */
public abstract class GuardedBlockingRequest extends GuardedRequest {
  /** Stands for a step that went well, and has not got as far as the response. */
  protected static final ResponseHead UNANSWERED = ResponseHead.of(-1);

  /** Stands for a step that failed. */
  protected static final ResponseHead NO_RESPONSE = ResponseHead.of(0);

  private boolean attempting;

  protected GuardedBlockingRequest(GuardedCall call, String client) {
    super(call, client);
  }

  /** Calls the hooked method again, and returns its result. */
  protected abstract @Nullable Object send() throws Throwable;

  /**
   * The head of the response that {@link #send} got, {@link #NO_RESPONSE} or {@link #UNANSWERED}.
   */
  protected abstract ResponseHead headOf(@Nullable Object returned, @Nullable Throwable thrown);

  /** Frees what an attempt holds, since the application will not see its result. */
  protected abstract void discard(@Nullable Object returned) throws Throwable;

  /** The reply, as the hooked method would return it. */
  protected abstract @Nullable Object response(InjectedReply reply) throws Throwable;

  /** Whether the failure is the application's own doing, as when it has cancelled the request. */
  protected abstract boolean isCallersOwn(Throwable thrown);

  /** Hears that the caller is about to get an exception that the client has not thrown. */
  protected void failing(Throwable failure) {}

  /**
   * Sends until the guards are done, and returns what the hooked method must give. After a step
   * that leaves the request {@link #UNANSWERED}, call it again to go on with the same attempt.
   */
  public final Answer run() {
    boolean discarded = false;
    while (attempting || call.admit()) {
      attempting = true;
      Object returned = null;
      Throwable thrown = null;
      call.limitThread();
      try (Scope unused = call.openAttempt()) {
        returned = send();
      } catch (Throwable failure) {
        thrown = failure;
      } finally {
        call.leaveThread();
      }
      ResponseHead head = headOf(returned, thrown);
      if (head.equals(UNANSWERED)) {
        return Answer.returning(returned);
      }
      end(head, thrown);
      Substitute substitute = call.isDone() ? substitute(false, true) : null;
      if (call.isDone() && substitute == null) {
        return thrown == null ? Answer.returning(returned) : Answer.throwing(thrown);
      }
      discardQuietly(returned);
      if (substitute != null) {
        return give(substitute);
      }
      discarded = true;
    }
    return give(Objects.requireNonNull(substitute(discarded, true)));
  }

  private void end(ResponseHead head, @Nullable Throwable thrown) {
    attempting = false;
    if (thrown == null || head.status() > 0) {
      call.answered(head, head.invitesRetry() && mayRepeat());
    } else if (thrown instanceof Error || isCallersOwn(thrown)) {
      call.cancelled();
    } else {
      call.failed(thrown, mayRepeat());
    }
  }

  /** Whether an attempt is waiting for the application to take its next step. */
  protected final boolean isAttempting() {
    return attempting;
  }

  /** Ends an attempt whose next step will never come. */
  protected final void abandon() {
    if (attempting) {
      attempting = false;
      call.cancelled();
    }
  }

  private void discardQuietly(@Nullable Object returned) {
    try {
      discard(returned);
    } catch (Throwable broken) {
      // The connection has failed already, and the caller gets something else either way.
    }
  }

  private Answer give(Substitute substitute) {
    try {
      if (substitute instanceof Reply reply) {
        return Answer.returning(response(reply.reply()));
      }
      Throwable failure = ((Failure) substitute).thrown();
      failing(failure);
      return Answer.throwing(failure);
    } catch (Throwable failure) {
      return Answer.throwing(failure);
    }
  }
}
