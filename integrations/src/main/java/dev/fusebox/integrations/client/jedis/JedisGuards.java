package dev.fusebox.integrations.client.jedis;

import dev.fusebox.core.call.Slot;
import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.AdmittedWork;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.RequestEffects;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * The guards of a Redis server under Jedis. A command is admitted only if a refusal would leave its
 * connection clean: with no reply unread and no transaction open. So a pipeline is admitted once.
 */
final class JedisGuards implements AdmittedWork.Failures {
  private final ClientCalls calls;

  JedisGuards(ClientCalls calls) {
    this.calls = calls;
  }

  /** Returns the refusal of a command, or null if it may be sent. */
  @Nullable Answer admit(Connection connection, Replies awaited, String command) {
    if (!calls.isGuarded(awaited.target)
        || awaited.any()
        || awaited.inTransaction
        || RequestEffects.isRedisUpkeep(command)) {
      return null;
    }
    GuardedCall guarded = calls.guard(awaited.target, true);
    if (guarded == null) {
      return null;
    }
    if (!guarded.admit()) {
      return refusal(guarded);
    }
    Slot slot = guarded.handOver();
    if (slot != null) {
      awaited.keep(calls.heldSlots().hold(connection, slot, each -> !each.isConnected()));
    }
    return null;
  }

  /**
   * As {@link #admit}, for a pool's new connection. In an outage no command gets as far as the
   * breaker, so it must stop the connects. The other guards count only commands.
   */
  @Nullable Answer admitConnect(Target target) {
    GuardedCall guarded = calls.refusesAll(target) ? calls.guard(target, true) : null;
    if (guarded == null) {
      return null;
    }
    if (!guarded.admit()) {
      return refusal(guarded);
    }
    Slot slot = guarded.handOver();
    if (slot != null) {
      slot.release();
    }
    return null;
  }

  /** Jedis evicts a connection only if it is marked as broken, whatever was thrown. */
  private static Answer refusal(GuardedCall guarded) {
    Throwable ours = guarded.refusal();
    return Answer.throwing(new JedisConnectionException(ours.getMessage(), ours));
  }

  @Nullable Exit around(Target target, AdmittedWork.Step step, Supplier<@Nullable Exit> hook) {
    GateCall guards = calls.admitted(target);
    return guards == null ? hook.get() : AdmittedWork.around(guards, step, this, hook);
  }

  @Override
  public boolean isOutage(Throwable thrown) {
    return !(thrown instanceof JedisDataException);
  }

  @Override
  public Throwable timedOut(Throwable ours, Throwable thrown) {
    return new JedisConnectionException(ours.getMessage(), ours);
  }
}
