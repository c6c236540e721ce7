package dev.fusebox.agent.engine;

import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Time that passes only on the test's own thread, when it waits or says so. Other threads that wait
 * really block, until it has. It starts just short of wrapping around. Its readings are even, as a
 * call's start time is.
 *
 * <p>Alarms ring and tasks run on {@linkplain OtherThread other threads}, as in the agent, but one
 * at a time. Such a thread stands in for the one that waits for it, so it can let time pass too.
 */
final class SimulatedTime implements Timer {
  private final ThreadLocal<Boolean> passesTime = ThreadLocal.withInitial(() -> false);
  private final Map<Alarm, Long> alarms = new ConcurrentHashMap<>();
  private volatile long now = Long.MAX_VALUE - TimeUnit.MILLISECONDS.toNanos(120) + 1;
  private volatile long pausedFrom = now;
  private volatile long pausedNanos = -1;

  SimulatedTime() {
    passesTime.set(true);
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public void execute(Runnable task) {
    boolean inherited = passesTime.get();
    OtherThread.run(
        () -> {
          passesTime.set(inherited);
          task.run();
        });
  }

  @Override
  public void arm(Alarm alarm, long due) {
    alarms.put(alarm, due);
  }

  @Override
  public void disarm(Alarm alarm) {
    alarms.remove(alarm);
  }

  int pendingAlarms() {
    return alarms.size();
  }

  @Override
  public void await(Future<?> wake, long nanos) throws InterruptedException {
    long end = now + nanos;
    while (!wake.isDone() && end - now > 0) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (passesTime.get()) {
        step(end);
      } else {
        Thread.sleep(1);
      }
    }
  }

  /** Lets time pass with no alarm ringing until it has. */
  void pause(long nanos) {
    pausedFrom = now;
    pausedNanos = nanos;
    now = pausedFrom + nanos;
    advance(0);
  }

  @Override
  public boolean wasPausedAt(long time) {
    return time - pausedFrom >= 0 && time - pausedFrom <= pausedNanos;
  }

  void advance(long nanos) {
    long end = now + nanos;
    while (step(end)) {}
  }

  /** Rings the next alarm, if one is due by the end; otherwise goes to the end. */
  private boolean step(long end) {
    Map.Entry<Alarm, Long> next =
        alarms.entrySet().stream()
            .filter(alarm -> end - alarm.getValue() >= 0)
            .min(Comparator.comparingLong(alarm -> alarm.getValue() - now))
            .orElse(null);
    long to = next == null ? end : next.getValue();
    now = to - now > 0 ? to + (to & 1) : now;
    if (next != null && alarms.remove(next.getKey()) != null) {
      execute(() -> next.getKey().ring(now));
    }
    return next != null;
  }
}
