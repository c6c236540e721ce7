package dev.fusebox.core.request;

import dev.fusebox.core.scope.Scope;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes the {@code Retry-After} of an HTTP response from the client's hook to the retry of the
 * method that made the request, which sees only the application's own result or exception.
 *
 * <p>An attempt that is watched puts this object in its {@link RequestContext}, so it hears of
 * requests from any thread that its work moves to. That costs the attempt a few objects. So each
 * {@code Retry-After} is also noted for the thread that began the request, where a blocking attempt
 * that was not watched can look for it after it has failed.
 */
public final class RetryAfterWatch {
  private static final Map<Thread, Received> BY_THREAD =
      Collections.synchronizedMap(new WeakHashMap<>());

  private @Nullable RetryAfterWatch enclosing;
  private volatile boolean sawHttp;
  private volatile boolean ended;
  private @Nullable Received longest;

  /** The times are readings of the agent's clock. */
  private record Received(long requestedAt, long notBefore) {}

  /** Who began an HTTP request. */
  public record Origin(Thread thread, @Nullable RetryAfterWatch watch) {
    /** Reports, from any thread, that the server wants no further request before a time. */
    public void received(long requestedAt, long notBefore) {
      Received received = new Received(requestedAt, notBefore);
      BY_THREAD.put(thread, received);
      for (RetryAfterWatch each = watch; each != null; each = each.enclosing) {
        each.add(received);
      }
    }
  }

  /** Notes that this thread begins an HTTP request. */
  public static Origin requestBegins() {
    RetryAfterWatch innermost = RequestContext.capture().watch();
    for (RetryAfterWatch each = innermost; each != null; each = each.enclosing) {
      each.sawHttp = true;
    }
    return new Origin(Thread.currentThread(), innermost);
  }

  /** What is left of the wait that a request of this thread, begun since a time, was told of. */
  public static long waitOfThread(long since, long now) {
    Received received = BY_THREAD.get(Thread.currentThread());
    return received == null || received.requestedAt - since < 0 ? 0 : left(received, now);
  }

  private static long left(@Nullable Received received, long now) {
    return received == null ? 0 : Math.max(0, received.notBefore - now);
  }

  /** Watches this thread until it closes the scope, and the work that it starts meanwhile. */
  public Scope open() {
    RequestContext context = RequestContext.capture();
    enclosing = context.watch();
    return context.enterWatchedBy(this);
  }

  private synchronized void add(Received received) {
    if (longest == null || received.notBefore - longest.notBefore > 0) {
      longest = received;
    }
  }

  /** What is left of the longest wait that the attempt was told of; 0 if there is none. */
  public synchronized long waitNanos(long now) {
    return left(longest, now);
  }

  public boolean sawHttp() {
    return sawHttp;
  }

  /** Notes that the attempt is over. Work that outlives it keeps no chain of earlier watches. */
  public void end() {
    ended = true;
    enclosing = null;
  }

  boolean hasEnded() {
    return ended;
  }
}
