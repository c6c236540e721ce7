package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.call.Slot;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.integrations.client.AdmittedWork;
import dev.fusebox.integrations.client.AdmittedWork.Step;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The guards of a {@code tcp:} target. The connect or write that begins a call is admitted, and the
 * read that waits for its first bytes is timed and judged.
 *
 * @param <S> a socket, or a blocking channel
 */
final class SocketGuards<S> {
  private static final AdmittedWork.Failures FAILURES =
      (ours, thrown) -> new SocketTimeoutException(ours.getMessage()).initCause(ours);

  private final ClientCalls calls;
  private final Predicate<S> isBeingRead;

  SocketGuards(ClientCalls calls, Predicate<S> isBeingRead) {
    this.calls = calls;
    this.isBeingRead = isBeingRead;
  }

  /** Puts the guards around whatever else the hook on a connect or a write does. */
  @Nullable Exit sending(
      @Nullable Exchanges exchanges, S socket, Step step, Supplier<@Nullable Exit> hook) {
    if (exchanges == null || !calls.isGuarded(exchanges.target()) || exchanges.continuesCall()) {
      return hook.get();
    }
    exchanges.releaseSlot();
    // The farewell of TLS is clean-up.
    GuardedCall guarded = SocketOwner.isClosing() ? null : calls.guard(exchanges.target(), true);
    if (guarded == null) {
      return hook.get();
    }
    if (!guarded.admit()) {
      Throwable ours = guarded.refusal();
      IOException refused =
          step == Step.CONNECT
              ? new ConnectException(ours.getMessage())
              : new SocketException(ours.getMessage());
      return Answer.throwing(refused.initCause(ours));
    }
    Slot slot = guarded.handOver();
    if (slot != null) {
      exchanges.keep(calls.heldSlots().hold(socket, slot, isBeingRead.negate()));
    }
    return around(exchanges, step, hook);
  }

  /** As {@link #sending}, for a read. */
  @Nullable Exit reading(@Nullable Exchanges exchanges, Supplier<@Nullable Exit> hook) {
    return exchanges != null && exchanges.awaitsReply()
        ? around(exchanges, Step.REPLY, hook)
        : hook.get();
  }

  private @Nullable Exit around(Exchanges exchanges, Step step, Supplier<@Nullable Exit> hook) {
    GateCall guards = calls.admitted(exchanges.target());
    return guards == null ? hook.get() : AdmittedWork.around(guards, step, FAILURES, hook);
  }
}
