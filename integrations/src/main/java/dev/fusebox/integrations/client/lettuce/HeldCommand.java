package dev.fusebox.integrations.client.lettuce;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.WireErrors;
import io.lettuce.core.protocol.CommandWrapper;
import io.lettuce.core.protocol.CompleteableCommand;
import io.lettuce.core.protocol.RedisCommand;
import java.util.concurrent.CompletableFuture;

/**
 * A command that is sent, and whose reply is kept back. The connection goes on, since it carries
 * other threads' commands, which the fault may not be meant for.
 */
final class HeldCommand<K, V, T> extends CommandWrapper<K, V, T> {
  private final Injection injection;
  private final Timer timer;

  HeldCommand(RedisCommand<K, V, T> command, Injection injection, Timer timer) {
    super(command);
    this.injection = injection;
    this.timer = timer;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback only completes the command.
  public void complete() {
    CompletableFuture<Void> delay = injection.hold(timer);
    delay.thenRun(this::deliver);
    ((CompleteableCommand<?>) command).onComplete((result, thrown) -> delay.cancel(false));
    if (command.isDone()) {
      delay.cancel(false);
    }
  }

  private void deliver() {
    if (injection.reset()) {
      completeExceptionally(WireErrors.reset());
    } else {
      super.complete();
    }
  }
}
