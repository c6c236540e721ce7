package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.scope.Blocker;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.OutboundRequest;
import dev.fusebox.core.scope.OutboundRequest.Effect;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.net.SocketAddress;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A connect, read or write under a deadline. A socket that others share is left alone. Any other is
 * closed if the deadline finds the thread waiting on it. An operation that begins later has the
 * grace for clean-up, unless it goes on with the request that was cut, or repeats it.
 */
final class TimedSocketOperation implements Exit {
  enum Kind {
    CONNECT,
    READ,
    WRITE
  }

  private final Deadline deadline;
  private final Kind kind;
  private final SocketUsers usage;
  private final @Nullable SocketAddress server;
  private final Runnable close;
  private @Nullable Blocker blocker;
  private @Nullable Exit inner;

  /**
   * Describes an operation.
   *
   * @param server null if the socket is a known client's, whose hooks judge its requests
   */
  TimedSocketOperation(
      Deadline deadline,
      Kind kind,
      SocketUsers usage,
      @Nullable SocketAddress server,
      Runnable close) {
    this.deadline = deadline;
    this.kind = kind;
    this.usage = usage;
    this.server = server;
    this.close = close;
  }

  /**
   * Puts the deadline around whatever else the hook does, which is left out if it is refused.
   *
   * @param closedByInterrupt whether an interrupt would close the socket
   */
  @Nullable Exit around(boolean closedByInterrupt, Supplier<@Nullable Exit> hook) {
    boolean continues = continuesTimelyRequest();
    if (kind == Kind.WRITE) {
      usage.write(deadline, ClientCall.current());
    } else if (kind == Kind.READ) {
      usage.read();
    }
    blocker =
        deadline.block(
            closedByInterrupt ? Blocker.Kind.UNINTERRUPTIBLE : Blocker.Kind.INTERRUPTIBLE,
            this::closeUnlessShared);
    if (deadline.forbidsIo() && usage.isShared()) {
      if (server != null && effect() == Effect.WRITE) {
        var unused = deadline.activity().writeLate();
      }
    } else if (deadline.forbidsIo()) {
      blocker.close();
      if (continues || (server != null && !deadline.activity().admit(request(server)))) {
        return timedOut();
      }
      blocker = deadline.block(Blocker.Kind.CLEAN_UP, this::closeUnlessShared);
      if (deadline.forbidsIo()) {
        blocker.close();
        return timedOut();
      }
    }
    inner = hook.get();
    return inner instanceof Answer given ? finish(given, true) : this;
  }

  /** A client would quietly send such a request again on a new connection, if it were let. */
  private boolean continuesTimelyRequest() {
    ClientCall call = ClientCall.current();
    if (call != null && (call.isCleanUp() || kind != Kind.READ)) {
      return !call.isCleanUp();
    }
    return switch (kind) {
      case CONNECT -> false;
      case READ -> usage.awaitsTimelyReply(deadline);
      case WRITE -> server == null && usage.isInTimelyRequest(deadline);
    };
  }

  /** The protocol is unknown, so all that goes to one server counts as the same request. */
  private OutboundRequest request(SocketAddress address) {
    return new OutboundRequest(address.toString(), this::effect, () -> "");
  }

  private Effect effect() {
    return kind == Kind.WRITE && !SocketOwner.isClosing() ? Effect.WRITE : Effect.READ;
  }

  private void closeUnlessShared() {
    if (!usage.isShared()) {
      close.run();
    }
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown)
      throws Throwable {
    Answer answer;
    try {
      answer = inner == null ? null : inner.exit(returned, thrown);
    } catch (Throwable e) {
      unblock();
      throw e;
    }
    return finish(answer, thrown != null || answer != null);
  }

  private void unblock() {
    if (blocker != null) {
      blocker.close();
    }
  }

  /** Ends the operation, which is {@code disturbed} if it threw or a fault answered for it. */
  private @Nullable Answer finish(@Nullable Answer answer, boolean disturbed) {
    boolean cutShort = disturbed && deadline.forbidsIo();
    unblock();
    // A close may be on its way even though the operation succeeded. Failing it keeps the socket
    // out of the pool, where the close would hit another thread's request.
    cutShort |= blocker != null && blocker.aborted();
    return cutShort && !usage.isShared() ? timedOut() : answer;
  }

  private Answer timedOut() {
    close.run();
    deadline.activity().cutShort();
    if (server != null) {
      deadline.activity().sent(request(server));
    }
    return Answer.throwing(WireErrors.deadlinePassed());
  }
}
