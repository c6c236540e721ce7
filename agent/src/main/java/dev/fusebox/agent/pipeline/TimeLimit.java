package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.scope.Deadline;
import dev.fusebox.agent.time.Alarm;
import dev.fusebox.agent.time.Timer;

/** Expires this thread's {@link Deadline} when it is due. */
final class TimeLimit extends Alarm {
  private final Timer timer;
  private final Deadline deadline;

  /** Starts the limit, on the thread that is about to run the body. */
  TimeLimit(Timer timer, long due) {
    this.timer = timer;
    this.deadline = new Deadline(due);
    deadline.open();
    timer.arm(this, due);
  }

  @Override
  public void ring(long now) {
    deadline.expire(timer);
  }

  /** Ends the limit, on the same thread, and clears its interrupt. */
  void end() {
    timer.disarm(this);
    var unused = deadline.end();
  }
}
