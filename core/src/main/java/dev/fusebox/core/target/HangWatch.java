package dev.fusebox.core.target;

import dev.fusebox.core.request.InboundRequest;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calls to one dependency that hang, which no count shows, since they have not ended.
 *
 * <p>It watches a sample: a call takes its route's slot if that is free, and frees it when it is
 * answered. So a slot soon comes to hold a hanging call, even if most calls are quick. Only calls
 * that hold up a request are watched, because a background task may wait for as long as it likes.
 */
public final class HangWatch {
  private static final long HANG_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int SLOTS = 16;

  /** One watched call. */
  public final class Watched {
    private final InboundRequest request;
    private final long began;
    private final int slot;

    private Watched(InboundRequest request, long began, int slot) {
      this.request = request;
      this.began = began;
      this.slot = slot;
    }

    /** Says that the call is no longer waiting. Any thread may say so, more than once. */
    public void end() {
      slots.compareAndSet(slot, this, null);
    }
  }

  private final AtomicReferenceArray<@Nullable Watched> slots = new AtomicReferenceArray<>(SLOTS);

  HangWatch() {}

  @Nullable Watched watch(InboundRequest request, long now) {
    int slot = System.identityHashCode(request.route()) & (SLOTS - 1);
    if (slots.get(slot) != null) {
      return null;
    }
    Watched call = new Watched(request, now, slot);
    return slots.compareAndSet(slot, null, call) ? call : null;
  }

  /** Notes each hanging call as a failure of the dependency, and of the route that it holds up. */
  void tick(Target dependency, long now) {
    for (int slot = 0; slot < SLOTS; slot++) {
      Watched call = slots.get(slot);
      if (call != null && call.request.hasEnded()) {
        call.end();
      } else if (call != null && now - call.began >= HANG_NANOS) {
        boolean testers = call.request.mark() != null;
        dependency.failures.hanging(null, testers, call.began, now);
        if (call.request.route() instanceof Target route) {
          route.row().failures.hanging(dependency.name(), testers, call.began, now);
        }
      }
    }
  }
}
