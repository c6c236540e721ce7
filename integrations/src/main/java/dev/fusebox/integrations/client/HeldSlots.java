package dev.fusebox.integrations.client;

import dev.fusebox.core.call.Slot;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.hook.Attachments;
import java.lang.ref.WeakReference;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The bulkhead slots that connections hold. A hook releases each when its connection is done. A
 * connection can also end where no hook sees it, or be dropped, so each is looked at once a second:
 * a slot that leaked would shrink the bulkhead for good.
 */
public final class HeldSlots {
  private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Timer timer;
  private final Attachments<Object, Held<?>> byConnection = new Attachments<>();

  HeldSlots(Timer timer) {
    this.timer = timer;
  }

  /**
   * Keeps a slot for a connection, in place of any that it held before.
   *
   * @param isDone asked on a thread of the agent; must not refer to the connection itself
   * @return releases the slot, however often it is called
   */
  public <C> Slot hold(C connection, Slot slot, Predicate<C> isDone) {
    release(connection);
    Held<C> held = new Held<>(connection, slot, isDone);
    byConnection.put(connection, held);
    held.checkLater();
    return held;
  }

  /** Whether {@link #release} is worth calling. */
  public boolean any() {
    return byConnection.size() > 0;
  }

  public void release(Object connection) {
    Held<?> held = byConnection.get(connection);
    if (held != null) {
      held.release();
    }
  }

  private final class Held<C> implements Slot {
    private final WeakReference<C> connection;
    private final Slot slot;
    private final Predicate<C> isDone;
    private final AtomicBoolean released = new AtomicBoolean();
    private volatile @Nullable Alarm check;

    Held(C connection, Slot slot, Predicate<C> isDone) {
      this.connection = new WeakReference<>(connection);
      this.slot = slot;
      this.isDone = isDone;
    }

    void checkLater() {
      check = timer.after(CHECK_NANOS, this::check);
    }

    private void check() {
      C live = connection.get();
      if (live == null || isDone.test(live)) {
        release();
      } else if (!released.get()) {
        checkLater();
      }
    }

    @Override
    public void release() {
      if (released.compareAndSet(false, true)) {
        C live = connection.get();
        if (live != null) {
          byConnection.remove(live);
        }
        Alarm armed = check;
        if (armed != null) {
          timer.disarm(armed);
        }
        slot.release();
      }
    }
  }
}
