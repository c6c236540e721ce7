package dev.fusebox.integrations.client.guard;

import dev.fusebox.core.context.CallerContext;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.client.WireErrors;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A request for which no thread waits. The reply, the timeout and the caller's leaving race to end
 * each {@link Attempt}, and only the winner goes on with the guards. A retry, and a request that
 * had to queue, is sent from a thread of the agent in its caller's context.
 */
public abstract class GuardedAsyncRequest extends GuardedRequest {
  private enum State {
    /** There is no response yet. */
    OPEN,
    /** The application is being given the body, and the guards wait for its end. */
    STREAMING,
    /** The guards are done, and the attempt's result is the application's. */
    ACCEPTED,
    /** Nothing more of the attempt reaches the application. */
    DROPPED
  }

  private final CallerContext context;
  private final CompletableFuture<@Nullable Void> left = new CompletableFuture<>();

  /**
   * Takes a call, on its caller's thread.
   *
   * @param library any class of the client
   */
  protected GuardedAsyncRequest(GuardedCall call, String client, Class<?> library) {
    super(call, client);
    this.context = CallerContext.capture(library);
  }

  /** Calls the hooked method again, and reports to the attempt in place of the application. */
  protected abstract void send(Attempt attempt) throws Throwable;

  /** Gives the application a failure. */
  protected abstract void fail(Throwable failure);

  /** Gives the application a response that no server sent. */
  protected abstract void respond(InjectedReply reply);

  /** Asks the guards for the first attempt. */
  public final void start() {
    admit(false);
  }

  /** Says, from any thread, that the application wants no result. It gets none from here on. */
  public final void cancel() {
    left.complete(null);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Cancelling cannot fail.
  private void admit(boolean discarded) {
    Thread caller = discarded ? null : Thread.currentThread();
    Future<?> waiting =
        call.admitLater(
            admitted -> {
              Runnable next =
                  admitted
                      ? () -> new Attempt().begin()
                      : () -> give(Objects.requireNonNull(substitute(discarded, true)));
              if (Thread.currentThread().equals(caller)) {
                next.run();
              } else {
                context.run(next);
              }
            });
    if (!waiting.isDone()) {
      left.thenRun(() -> waiting.cancel(false));
    }
  }

  private void give(Substitute substitute) {
    if (left.isDone()) {
      return;
    }
    try {
      if (substitute instanceof Reply reply) {
        respond(reply.reply());
        return;
      }
    } catch (RuntimeException unreadable) {
      fail(unreadable);
      return;
    }
    fail(((Failure) substitute).thrown());
  }

  /** One sending of the request. Any thread may report to it. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callbacks report through the client.
  public final class Attempt {
    private final CompletableFuture<@Nullable Void> aborted = new CompletableFuture<>();
    private State state = State.OPEN;

    private Attempt() {}

    private void begin() {
      // The alarm may ring at once, and must find the call at rest.
      synchronized (this) {
        call.onTimeout(this::timedOut);
      }
      left.thenRun(this::cancelled);
      if (left.isDone()) {
        return;
      }
      try (Scope unused = call.openAttempt()) {
        send(this);
      } catch (Throwable failure) {
        failed(failure);
      }
    }

    /** Gives a way to stop the attempt and free its connection. It runs once, if it is needed. */
    public void onAbort(Runnable abort) {
      aborted.thenRun(abort);
    }

    /** Takes the right to end the attempt, if it is still open, and returns its earlier state. */
    private synchronized State take() {
      State was = state;
      if (was != State.ACCEPTED) {
        state = State.DROPPED;
      }
      return was;
    }

    /**
     * Reports the response's head, for a client whose call lasts until the body has been read.
     * Report its end with {@link #answered} or {@link #failed}.
     *
     * @return whether the application may be given the body
     */
    public boolean headArrived(ResponseHead head) {
      if (head.invitesRetry()) {
        return answered(head);
      }
      synchronized (this) {
        if (state == State.OPEN) {
          state = State.STREAMING;
        }
        return state != State.DROPPED;
      }
    }

    /** Reports the response. Returns whether the application may be given it. */
    public boolean answered(ResponseHead head) {
      State was = take();
      if (was == State.ACCEPTED || was == State.DROPPED) {
        return was == State.ACCEPTED;
      }
      call.answered(head, head.invitesRetry() && was == State.OPEN && mayRepeat());
      return goOn(was);
    }

    /** Reports a failure, which reaches {@link #fail} unless the guards have something better. */
    public void failed(Throwable failure) {
      State was = take();
      if (was == State.DROPPED) {
        return;
      }
      if (was != State.ACCEPTED) {
        Throwable bare = Causes.peel(failure);
        call.failed(bare, was == State.OPEN && mayRepeat());
        if (!goOn(was)) {
          return;
        }
      }
      fail(failure);
    }

    private void timedOut() {
      State was = take();
      if (was == State.OPEN || was == State.STREAMING) {
        context.run(
            () -> {
              call.failed(WireErrors.readTimedOut(), was == State.OPEN && mayRepeat());
              goOn(was);
            });
      }
    }

    private void cancelled() {
      State was = take();
      if (was == State.OPEN || was == State.STREAMING) {
        call.cancelled();
      }
      aborted.complete(null);
    }

    /** Retries or substitutes. Returns true in place of either if the attempt's result stands. */
    private boolean goOn(State was) {
      Substitute substitute = call.isDone() ? substitute(false, was == State.OPEN) : null;
      if (call.isDone() && substitute == null) {
        synchronized (this) {
          state = State.ACCEPTED;
        }
        return true;
      }
      aborted.complete(null);
      if (substitute != null) {
        give(substitute);
      } else {
        admit(true);
      }
      return false;
    }
  }
}
