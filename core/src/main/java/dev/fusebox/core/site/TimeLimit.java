package dev.fusebox.core.site;

import dev.fusebox.core.scope.Activity.Resource;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.LateResult;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The alarm that enforces a timeout on a running body: it expires the thread's {@link Deadline}
 * when that is due. It then knows whether a retry is safe, and closes a late result.
 */
public final class TimeLimit extends Alarm {
  private final Timer timer;
  private final Deadline deadline;

  /** Starts the limit, on the thread that is about to run the body. */
  public TimeLimit(Timer timer, long due) {
    this.timer = timer;
    this.deadline = new Deadline(timer, due);
    deadline.open();
    timer.arm(this, due);
  }

  @Override
  public void ring(long now) {
    deadline.expire();
  }

  /** Ends the limit, on the same thread, and clears its interrupt. */
  public void end() {
    timer.disarm(this);
    var unused = deadline.end();
  }

  /**
   * Whether a body that has timed out may be run again. It may not if it wrote after its deadline,
   * or if it returned with no wait cut short, since its work has then been done.
   *
   * @param returned whether the body came to its end without an exception
   */
  boolean tryRepeat(boolean returned) {
    return deadline.activity().tryRepeat(returned);
  }

  /** Closes a result that came too late for its caller, if it is the body's own. */
  void discard(@Nullable Object result, Class<?> owner, @Nullable Object self) {
    List<Resource> openings = result == null ? List.of() : deadline.activity().openings(result);
    if (!openings.isEmpty()) {
      timer.execute(() -> LateResult.close(openings, owner, self));
    }
  }
}
