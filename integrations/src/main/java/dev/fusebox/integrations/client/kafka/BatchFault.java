package dev.fusebox.integrations.client.kafka;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.Tester;
import dev.fusebox.core.time.Timer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.internals.Sender;
import org.jspecify.annotations.Nullable;

/**
 * The fault of one attempt to send a batch. After its first record, only the network thread uses
 * it.
 */
final class BatchFault {
  final Injection injection;

  /** The tester whose records the batch holds, if it holds a tester's. */
  private final @Nullable Tester tester;

  /** The first record's, in which a retry draws its fault. */
  private final RequestContext context;

  /** Whether the reply to this attempt was lost, so that the next needs a fault of its own. */
  boolean spent;

  /** Whether the batch is to expire unsent. */
  boolean expiring;

  private @Nullable CompletableFuture<Void> wait;

  private BatchFault(Injection injection, @Nullable Tester tester, RequestContext context) {
    this.injection = injection;
    this.tester = tester;
    this.context = context;
  }

  /** For what this thread has just drawn, which may be nothing. */
  static @Nullable BatchFault of(@Nullable Injection injection) {
    if (injection == null) {
      return null;
    }
    MarkedRequest request = MarkedRequest.current();
    return new BatchFault(
        Topics.acting(injection),
        request == null ? null : request.tester(),
        RequestContext.capture());
  }

  /** Whether two records, either of which may have no fault, can share a batch. */
  static boolean areAlike(@Nullable BatchFault one, @Nullable BatchFault other) {
    if (one == null || other == null) {
      return one == null && other == null;
    }
    return one.injection.kind().equals(other.injection.kind())
        && Objects.equals(one.tester, other.tester)
        && !one.injection.hasEnded();
  }

  /** Draws the fault of the batch's next attempt. */
  @Nullable BatchFault next(Target target) {
    try (Scope unused = context.enter()) {
      return of(target.inject(Topics.SEND));
    }
  }

  /** Whether other requests' records must not wait behind the batch. */
  boolean isTesters() {
    return tester != null;
  }

  /** Starts the fault's wait, unless it has begun. The sender is woken when it is over. */
  @SuppressWarnings("FutureReturnValueIgnored") // Waking cannot fail.
  void startWait(long nanos, Timer timer, Sender sender) {
    if (wait == null && nanos == 0) {
      wait = CompletableFuture.completedFuture(null);
    } else if (wait == null) {
      wait = injection.hold(timer, nanos);
      wait.thenRun(sender::wakeup);
    }
  }

  boolean isWaiting() {
    return wait != null && !wait.isDone();
  }

  void cancelWait() {
    if (wait != null) {
      wait.cancel(false);
    }
  }
}
