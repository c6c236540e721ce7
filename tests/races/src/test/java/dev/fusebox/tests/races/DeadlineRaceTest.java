package dev.fusebox.tests.races;

import static dev.fusebox.core.scope.Blocker.Kind.INTERRUPTIBLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.fusebox.core.scope.Blocker;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DeadlineRaceTest {
  /** It runs aborts on the thread that expires the deadline, and rings no alarm. */
  private static final class Inline implements Timer {
    @Override
    public long nanoTime() {
      return 0;
    }

    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void arm(Alarm alarm, long due) {}

    @Override
    public void disarm(Alarm alarm) {}
  }

  private static Deadline opened() {
    Deadline deadline = new Deadline(new Inline(), 0);
    deadline.open();
    return deadline;
  }

  @Test
  void aTimeoutsInterruptNeverOutlivesItsCall() {
    Race.explore(
        () -> {
          Deadline deadline = opened();
          AtomicBoolean timedOut = new AtomicBoolean();
          Race.together(() -> timedOut.set(deadline.end()), () -> deadline.expire());
          assertFalse(Thread.interrupted());
          assertEquals(deadline.expired(), timedOut.get());
        });
  }

  @Test
  void somebodyElsesInterruptSurvives() {
    Race.explore(
        () -> {
          Deadline deadline = opened();
          Thread.currentThread().interrupt();
          AtomicBoolean survived = new AtomicBoolean();
          Race.together(
              () -> {
                deadline.end();
                survived.set(Thread.interrupted());
              },
              () -> deadline.expire());
          assertTrue(survived.get());
        });
  }

  @Test
  void anInterruptThatIsHeldBackComesAfterTheHoldAndNeverInIt() {
    Race.explore(
        () -> {
          Deadline deadline = opened();
          AtomicBoolean passed = new AtomicBoolean();
          AtomicBoolean inside = new AtomicBoolean();
          AtomicBoolean after = new AtomicBoolean();
          Race.together(
              () -> {
                Blocker hold = deadline.holdInterrupt();
                inside.set(Thread.currentThread().isInterrupted());
                hold.close();
                while (!passed.get()) {
                  Thread.onSpinWait();
                }
                after.set(Thread.currentThread().isInterrupted());
                deadline.end();
              },
              () -> {
                deadline.expire();
                passed.set(true);
              });
          assertFalse(inside.get());
          assertTrue(after.get());
        });
  }

  @Test
  void aWaitThatBeginsAsTheDeadlinePassesIsAbortedOrForbidden() {
    Race.explore(
        () -> {
          Deadline deadline = opened();
          AtomicInteger aborts = new AtomicInteger();
          AtomicBoolean passed = new AtomicBoolean();
          AtomicBoolean forbidden = new AtomicBoolean();
          Race.together(
              () -> {
                Blocker blocker = deadline.block(INTERRUPTIBLE, aborts::incrementAndGet);
                forbidden.set(deadline.forbidsIo());
                while (!passed.get()) {
                  Thread.onSpinWait();
                }
                blocker.close();
                deadline.end();
              },
              () -> {
                deadline.expire();
                passed.set(true);
              });
          assertTrue(forbidden.get() || aborts.get() == 1);
        });
  }
}
