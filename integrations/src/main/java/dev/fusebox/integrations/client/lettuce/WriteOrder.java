package dev.fusebox.integrations.client.lettuce;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.hook.Attachments;
import io.lettuce.core.protocol.DefaultEndpoint;
import io.lettuce.core.protocol.RedisCommand;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a connection's commands in order while one of them waits for a guard. No thread may wait,
 * since it can be an event loop, so that command and those behind it are written later.
 */
final class WriteOrder {
  private static final CompletableFuture<Void> NOTHING = CompletableFuture.completedFuture(null);

  private static final class Writing extends Scope {
    final Object command;

    Writing(Object command) {
      this.command = command;
    }
  }

  private final Timer timer;

  /** For each endpoint on which a command has waited, the last of the writes that were put off. */
  private final Attachments<DefaultEndpoint, AtomicReference<CompletableFuture<Void>>> last =
      new Attachments<>();

  WriteOrder(Timer timer) {
    this.timer = timer;
  }

  /** Whether this is a write that was put off, which has been through the hook already. */
  boolean isWriting(Object command) {
    return last.size() > 0
        && Scope.innermost() instanceof Writing writing
        && writing.command == command;
  }

  boolean hasWaiting(DefaultEndpoint endpoint) {
    AtomicReference<CompletableFuture<Void>> known = last.size() == 0 ? null : last.get(endpoint);
    CompletableFuture<Void> written = known == null ? null : known.get();
    return written != null && !written.isDone();
  }

  /** Writes each command once it is known, after all earlier ones. Null stands for nothing. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure is reported through its command.
  void writeLater(
      DefaultEndpoint endpoint, List<CompletableFuture<@Nullable RedisCommand<?, ?, ?>>> commands) {
    CompletableFuture<Void> written = new CompletableFuture<>();
    CompletableFuture<Void> before =
        last.attach(endpoint, new AtomicReference<>(NOTHING)).getAndSet(written);
    for (CompletableFuture<@Nullable RedisCommand<?, ?, ?>> next : commands) {
      before =
          before.thenAcceptBothAsync(next, (unused, command) -> write(endpoint, command), timer);
    }
    before.whenComplete((unused, failure) -> written.complete(null));
  }

  private static void write(DefaultEndpoint endpoint, @Nullable RedisCommand<?, ?, ?> command) {
    if (command == null) {
      return;
    }
    try (Writing writing = new Writing(command)) {
      writing.open();
      endpoint.write(command);
      // A caller that flushes by hand may have done so already.
      endpoint.flushCommands();
    } catch (RuntimeException e) {
      command.completeExceptionally(e);
    }
  }
}
