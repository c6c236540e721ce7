package dev.fusebox.core.time;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Something to do at a time, unless it is disarmed first. An alarm is armed at most once. */
public abstract class Alarm {
  long due;
  int slot = -1;
  @Nullable Future<?> overflow;

  /** Runs on the timer's thread, so it must be quick. It may race with {@link Timer#disarm}. */
  public abstract void ring(long now);
}
