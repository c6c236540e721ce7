package dev.fusebox.integrations.client.jedis;

import dev.fusebox.core.call.Slot;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.Hold;
import dev.fusebox.integrations.client.SocketLink;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * The calls that wait for a reply on one connection, in order. As the exit of a write or a read, it
 * fails them all when the connection breaks.
 */
final class Replies implements Exit {
  private static final Object UNCOUNTED = new Object();

  final Target target;
  final SocketLink socket;
  private final Queue<Object> waiting = new ConcurrentLinkedQueue<>();

  /** Whether a {@code MULTI} is open. */
  boolean inTransaction;

  private @Nullable Slot slot;

  Replies(Target target) {
    this.target = target;
    this.socket = new SocketLink(target);
  }

  void expect(ClientCall call) {
    Hold hold = call.hold();
    if (hold != null && any()) {
      // The delays of a pipeline run side by side, as its round trips do.
      hold.start();
    }
    waiting.add(call);
  }

  void expectUncounted() {
    waiting.add(UNCOUNTED);
  }

  /** Notes a command that is about to be sent. */
  void sending(String command) {
    switch (command) {
      case "MULTI" -> inTransaction = true;
      case "EXEC", "DISCARD", "RESET" -> inTransaction = false;
      default -> {}
    }
  }

  /** Holds a bulkhead's slot until no reply is left to wait for. */
  void keep(Slot held) {
    slot = held;
  }

  void releaseSlotIfIdle() {
    Slot held = slot;
    if (held != null && !any()) {
      slot = null;
      held.release();
    }
  }

  boolean any() {
    return !waiting.isEmpty();
  }

  /** The call that the next reply belongs to, if it is counted. */
  @Nullable ClientCall next() {
    return waiting.poll() instanceof ClientCall call ? call : null;
  }

  void fail(@Nullable Throwable cause) {
    while (any()) {
      ClientCall call = next();
      if (call != null) {
        call.end(cause);
      }
    }
    releaseSlotIfIdle();
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    if (thrown != null && !(thrown instanceof JedisDataException)) {
      fail(thrown);
    }
    releaseSlotIfIdle();
    return null;
  }
}
