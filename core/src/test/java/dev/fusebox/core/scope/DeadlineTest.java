package dev.fusebox.core.scope;

import static dev.fusebox.core.scope.Blocker.Kind.CLEAN_UP;
import static dev.fusebox.core.scope.Blocker.Kind.INTERRUPTIBLE;
import static dev.fusebox.core.scope.Blocker.Kind.SHIELD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  private final List<String> aborted = new ArrayList<>();
  private final List<Alarm> alarms = new ArrayList<>();
  private Executor aborts = Runnable::run;

  private final Timer timer =
      new Timer() {
        @Override
        public long nanoTime() {
          return 0;
        }

        @Override
        public void execute(Runnable task) {
          aborts.execute(task);
        }

        @Override
        public void arm(Alarm alarm, long due) {
          alarms.add(alarm);
        }

        @Override
        public void disarm(Alarm alarm) {
          alarms.remove(alarm);
        }
      };

  private Deadline open() {
    Deadline deadline = new Deadline(timer, 0);
    deadline.open();
    return deadline;
  }

  private Runnable abort(String name) {
    return () -> aborted.add(name);
  }

  @AfterEach
  void nothingIsLeftOnTheThread() {
    assertThat(Thread.interrupted()).isFalse();
    assertThat(Scope.innermost()).isNull();
    assertThat(alarms).isEmpty();
  }

  @Test
  void expiryAbortsOnlyTheOutermostBlockerWhichMayPassItOn() {
    Deadline deadline = open();
    try (Blocker statement = deadline.block(INTERRUPTIBLE, abort("statement"));
        Blocker socket = deadline.block(INTERRUPTIBLE, abort("socket"))) {
      deadline.expire();
      assertThat(aborted).containsExactly("statement");

      statement.abortInner();
      assertThat(socket.aborted()).isTrue();
    }

    assertThat(deadline.end()).isTrue();
  }

  @Test
  void anAbortThatComesAfterTheWaitHasEndedDoesNothing() {
    List<Runnable> late = new ArrayList<>();
    Deadline deadline = open();
    Blocker socket = deadline.block(INTERRUPTIBLE, abort("socket"));
    aborts = late::add;
    deadline.expire();
    socket.close();

    late.forEach(Runnable::run);

    assertThat(aborted).isEmpty();
    assertThat(deadline.end()).isTrue();
  }

  @Test
  void aShieldHoldsTheInterruptBackUntilItCloses() {
    Deadline deadline = open();
    try (Blocker query = deadline.block(SHIELD, abort("query"))) {
      deadline.expire();
      assertThat(query.aborted()).isTrue();
      assertThat(Thread.currentThread().isInterrupted()).isFalse();
      assertThat(deadline.forbidsIo()).isFalse();
    }

    assertThat(Thread.currentThread().isInterrupted()).isTrue();
    assertThat(deadline.forbidsIo()).isTrue();
    assertThat(deadline.end()).isTrue();
  }

  @Test
  void cleanUpGoesOnPastTheDeadlineUntilTheOneGraceIsOver() {
    Deadline deadline = open();
    try (Blocker rollback = deadline.block(CLEAN_UP, abort("rollback"))) {
      deadline.expire();
      assertThat(rollback.aborted()).isFalse();
    }
    try (Blocker unlock = deadline.block(CLEAN_UP, abort("unlock"));
        Blocker socket = deadline.block(INTERRUPTIBLE, abort("socket"))) {
      assertThat(Thread.currentThread().isInterrupted()).isFalse();
      assertThat(deadline.forbidsIo()).isFalse();

      assertThat(alarms).hasSize(1);
      alarms.remove(0).ring(0);

      assertThat(unlock.aborted() && socket.aborted()).isTrue();
      assertThat(Thread.currentThread().isInterrupted()).isTrue();
    }
    try (Blocker tooLate = deadline.cleanUp()) {
      assertThat(tooLate.shielding).isFalse();
    }

    assertThat(deadline.end()).isTrue();
  }

  @Test
  void anOuterDeadlineThatPassesAfterAnInnerOneLeavesNoInterrupt() {
    Deadline outer = open();
    Deadline inner = open();
    inner.expire();
    outer.expire();

    assertThat(inner.end()).isTrue();
    assertThat(Thread.currentThread().isInterrupted()).isTrue();
    assertThat(outer.end()).isTrue();
  }

  @Test
  void anOuterDeadlineAbortsWhatAnInnerOneBlocksOnAndOutlastsIt() {
    Deadline outer = open();
    Deadline inner = open();
    try (Blocker socket = inner.block(INTERRUPTIBLE, abort("socket"))) {
      outer.expire();
      assertThat(socket.aborted()).isTrue();
      inner.expire();
    }

    assertThat(inner.end()).isTrue();
    assertThat(Thread.currentThread().isInterrupted()).isTrue();
    assertThat(outer.end()).isTrue();
    assertThat(aborted).containsExactly("socket");
  }

  @Test
  void anInnerDeadlineLeavesAloneWhatBeganOutsideIt() {
    Deadline outer = open();
    try (Blocker statement = outer.block(INTERRUPTIBLE, abort("statement"))) {
      Deadline inner = open();
      try (Blocker socket = inner.block(INTERRUPTIBLE, abort("socket"))) {
        inner.expire();
        assertThat(socket.aborted()).isTrue();
      }
      assertThat(inner.end()).isTrue();
      assertThat(statement.aborted()).isFalse();
    }

    assertThat(outer.end()).isFalse();
  }
}
