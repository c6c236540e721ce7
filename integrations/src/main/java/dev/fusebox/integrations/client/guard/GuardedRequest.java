package dev.fusebox.integrations.client.guard;

import dev.fusebox.core.guard.fallback.FixedAnswer;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether an HTTP request may be repeated, and what its caller gets in the end. */
public abstract class GuardedRequest {
  private static final Set<String> IDEMPOTENT =
      Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");

  /** What the caller gets in place of a response from the server. */
  sealed interface Substitute {}

  record Reply(InjectedReply reply) implements Substitute {}

  record Failure(Throwable thrown) implements Substitute {}

  protected final GuardedCall call;
  private final String client;

  /**
   * Takes a call that has not been admitted yet.
   *
   * @param client the client's name, for users
   */
  GuardedRequest(GuardedCall call, String client) {
    this.call = call;
    this.client = client;
  }

  /** Whether the request's body, if it has one, can be sent again. Asked after a failure. */
  protected abstract boolean canReplay();

  /** Whether the application can be given a response that no server sent. */
  protected boolean takesFixedAnswer() {
    return true;
  }

  /** What the client throws when a reply is late. Its cause must not be set yet. */
  protected Throwable timeout(String message) {
    return new SocketTimeoutException(message);
  }

  /** Whether the guards may retry an attempt that has failed. */
  final boolean mayRepeat() {
    if (!call.gate().has("retry") || !IDEMPOTENT.contains(call.httpMethod())) {
      return false;
    }
    boolean replayable = canReplay();
    if (!replayable) {
      listProblem("retry", "cannot be sent again, so it was not retried");
    }
    return replayable;
  }

  /**
   * What stands in for the last attempt's result, now that the call is done. Null if that result is
   * still at hand, and stands.
   *
   * @param discarded whether the result was given up for a retry, which the guards then refused
   * @param untouched whether the application has been given no part of a response
   */
  final @Nullable Substitute substitute(boolean discarded, boolean untouched) {
    Throwable own = call.ownException();
    boolean failed = own != null || call.lastFailure() != null || call.lastStatus() >= 500;
    if (failed && untouched && call.gate().has("fallback")) {
      if (takesFixedAnswer()) {
        FixedAnswer answer = call.fixedAnswer();
        if (answer != null) {
          return new Reply(new InjectedReply(answer, call.httpMethod()));
        }
      } else {
        listProblem("fallback", "cannot take a fixed answer, so it failed");
      }
    }
    if (own != null) {
      return new Failure(asClients(own));
    }
    if (!discarded) {
      return null;
    }
    Throwable thrown = call.lastFailure();
    return thrown != null
        ? new Failure(thrown)
        : new Reply(new InjectedReply(call.lastStatus(), "", call.httpMethod()));
  }

  /** No client repeats a request by default after one of these types, so none undoes a refusal. */
  private Throwable asClients(Throwable own) {
    String message = String.valueOf(own.getMessage());
    Throwable failure =
        Causes.refusal(own) != null
            ? new ConnectException(message)
            : Causes.isA(own, Causes.TIMED_OUT)
                ? timeout(message)
                : new InterruptedIOException(message);
    return failure.initCause(own);
  }

  private void listProblem(String guard, String what) {
    call.gate()
        .listProblem(
            guard + ": a " + call.httpMethod() + " request through " + client + " " + what);
  }
}
