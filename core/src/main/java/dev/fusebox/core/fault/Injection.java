package dev.fusebox.core.fault;

import dev.fusebox.control.FaultKind;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.SharedSlots;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What must happen to one attempt: a delay, or something in place of the call, or the one and then
 * the other. Where several faults hit, the longest delay and the oldest replacement apply.
 */
public final class Injection {
  private final ActiveFault delaying;
  private final long delayNanos;
  private final @Nullable ActiveFault replacing;
  private final @Nullable MarkedRequest request;

  Injection(
      ActiveFault delaying,
      long delayNanos,
      @Nullable ActiveFault replacing,
      @Nullable MarkedRequest request) {
    this.request = request;
    this.delaying = delaying;
    this.delayNanos = delayNanos;
    this.replacing = replacing;
  }

  /** Zero for none. A hang lasts decades, which can still be added to a reading of the clock. */
  public long delayNanos() {
    return delayNanos;
  }

  /** Whether the fault behind the delay has ended, so that the call should go on at once. */
  public boolean hasEnded() {
    return delaying.hasEnded();
  }

  /**
   * Frees the shared bulkheads' slots that a tester's request holds, as a wait for the delay
   * begins. {@link #hold} does that by itself.
   */
  public SharedSlots.Pause pause() {
    return (request == null ? new SharedSlots() : request.slots()).pause();
  }

  /** Blocks for the given time, or until the fault ends. Returns true if it has ended. */
  public boolean await(long nanos) throws InterruptedException {
    return delaying.awaitEnd(nanos);
  }

  /**
   * A future that completes, on one of the timer's workers, once the delay has passed or the fault
   * has ended. Cancel it when the call gives up, or a hang keeps it until the fault ends.
   */
  public CompletableFuture<Void> hold(Timer timer) {
    return hold(timer, delayNanos);
  }

  /** As {@link #hold(Timer)}, for what is left of the delay. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callbacks cannot fail.
  public CompletableFuture<Void> hold(Timer timer, long nanos) {
    CompletableFuture<Void> woken = new CompletableFuture<>();
    CompletableFuture<Void> result = new CompletableFuture<>();
    SharedSlots.Pause pause = pause();
    Runnable goOn = () -> goOn(result, pause, timer);
    // Whoever ends the fault must not run the application's callbacks.
    woken.thenRun(() -> timer.execute(goOn));
    delaying.hold(woken);
    Alarm alarm = nanos > ActiveFault.HANG_NANOS / 2 ? null : timer.after(nanos, goOn);
    result.whenComplete(
        (unused, cancelled) -> {
          delaying.letGo(woken);
          pause.end();
          if (alarm != null) {
            timer.disarm(alarm);
          }
        });
    return result;
  }

  private static void goOn(CompletableFuture<Void> result, SharedSlots.Pause pause, Timer timer) {
    if (pause.tryEnd()) {
      result.complete(null);
    } else {
      var unused = timer.after(SharedSlots.RETRY_NANOS, () -> goOn(result, pause, timer));
    }
  }

  /** What happens once the delay has passed. */
  public FaultKind kind() {
    return (replacing == null ? delaying : replacing).spec.kind();
  }

  /** Whether the caller gets something other than the real answer as it comes. */
  public boolean replaces() {
    return replacing != null;
  }

  /** Whether the dependency is to act as if it were stopped. */
  public boolean isDown() {
    return kind() instanceof FaultKind.Down;
  }

  /** Whether the call fails unsent, as most clients' calls do when their server is down. */
  public boolean hasError() {
    return kind() instanceof FaultKind.Throw || isDown();
  }

  /** Whether the error is one that the fault names, and not the target's natural one. */
  public boolean namesError() {
    return replacing != null && replacing.error != null;
  }

  /**
   * Makes the exception to throw.
   *
   * @param loader where to look first for a named class; null for the JDK's loader
   * @param natural makes what the target throws when it really fails
   */
  public Throwable error(@Nullable ClassLoader loader, Supplier<Throwable> natural) {
    NamedError named = replacing == null ? null : replacing.error;
    Throwable made = named == null ? null : named.make(loader);
    return made == null ? natural.get() : made;
  }

  /** An HTTP status or a gRPC code; 0 for none. */
  public int status() {
    return kind() instanceof FaultKind.Status status ? status.code() : 0;
  }

  /** The text that goes with the status; empty for none. */
  public String body() {
    String body = replacing == null ? null : replacing.spec.body();
    return body == null ? "" : body;
  }

  public boolean reset() {
    return kind() instanceof FaultKind.Reset;
  }

  /** Whether the request is sent, and the body of its reply is cut off or drips. */
  public boolean breaksBody() {
    return kind() instanceof FaultKind.Truncate || kind() instanceof FaultKind.Drip;
  }

  /** A delay that ends early with the fault behind {@link #kind}, as a pause in a drip does. */
  public Injection withDelay(long nanos) {
    return new Injection(replacing == null ? delaying : replacing, nanos, null, request);
  }

  /** A sentence for the message of an exception that has no natural wording. */
  public String message() {
    return message((replacing == null ? delaying : replacing).id);
  }

  static String message(String faultId) {
    return "injected by Fusebox fault " + faultId;
  }
}
