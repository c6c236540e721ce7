package dev.fusebox.tests.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.fusebox.agent.scope.Blocker;
import dev.fusebox.agent.scope.Deadline;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DeadlineRaceTest {
  private static Deadline opened() {
    Deadline deadline = new Deadline(0);
    deadline.open();
    return deadline;
  }

  @Test
  void aTimeoutsInterruptNeverOutlivesItsCall() {
    Race.explore(
        () -> {
          Deadline deadline = opened();
          AtomicBoolean timedOut = new AtomicBoolean();
          Race.together(() -> timedOut.set(deadline.end()), () -> deadline.expire(Runnable::run));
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
              () -> deadline.expire(Runnable::run));
          assertTrue(survived.get());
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
                Blocker blocker = deadline.blockOn(aborts::incrementAndGet);
                forbidden.set(deadline.forbidsIo());
                while (!passed.get()) {
                  Thread.onSpinWait();
                }
                blocker.close();
                deadline.end();
              },
              () -> {
                deadline.expire(Runnable::run);
                passed.set(true);
              });
          assertTrue(forbidden.get() || aborts.get() == 1);
        });
  }
}
