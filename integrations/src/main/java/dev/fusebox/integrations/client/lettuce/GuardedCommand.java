package dev.fusebox.integrations.client.lettuce;

import dev.fusebox.control.Outcome;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.GuardedCall;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.CommandWrapper;
import io.lettuce.core.protocol.CompleteableCommand;
import io.lettuce.core.protocol.RedisCommand;
import java.util.function.BiConsumer;

/**
 * A command that its guards have admitted. They hear of its end before its caller does, whose next
 * command would otherwise find the bulkhead's slot still taken.
 */
final class GuardedCommand<K, V, T> extends CommandWrapper<K, V, T> {
  private final GuardedCall guarded;
  private final ClientCall call;

  GuardedCommand(RedisCommand<K, V, T> command, GuardedCall guarded, ClientCall call) {
    super(command);
    this.guarded = guarded;
    this.call = call;
  }

  /** As with Lettuce's own timeout, the connection goes on and drops the late reply. */
  void timeOut() {
    call.end(Outcome.TIMED_OUT);
    Throwable ours = guarded.ownException();
    if (ours != null) {
      completeExceptionally(new RedisCommandTimeoutException(ours));
    }
  }

  @Override
  public void complete() {
    CommandOutput<K, V, T> output = getOutput();
    if (output != null && output.hasError()) {
      guarded.callersOwnError();
      call.end(new RedisCommandExecutionException(output.getError()));
    } else {
      call.end((Throwable) null);
    }
    super.complete();
  }

  @Override
  public boolean completeExceptionally(Throwable thrown) {
    call.end(thrown);
    return super.completeExceptionally(thrown);
  }

  /** Its caller can cancel the command past this wrapper. */
  @Override
  @SuppressWarnings("unchecked")
  public void onComplete(BiConsumer<? super T, Throwable> action) {
    ((CompleteableCommand<T>) command).onComplete(action);
  }
}
