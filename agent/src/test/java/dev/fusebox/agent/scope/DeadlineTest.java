package dev.fusebox.agent.scope;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  private final List<String> aborted = new ArrayList<>();

  private static Deadline open() {
    Deadline deadline = new Deadline(0);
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
  }

  @Test
  void expiryAbortsOnlyTheOutermostBlockerWhichMayPassItOn() {
    Deadline deadline = open();
    try (Blocker statement = deadline.blockOn(abort("statement"));
        Blocker socket = deadline.blockOn(abort("socket"))) {
      deadline.expire(Runnable::run);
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
    Blocker socket = deadline.blockOn(abort("socket"));
    deadline.expire(late::add);
    socket.close();

    late.forEach(Runnable::run);

    assertThat(aborted).isEmpty();
    assertThat(deadline.end()).isTrue();
  }

  @Test
  void aShieldHoldsTheInterruptBackUntilItCloses() {
    Deadline deadline = open();
    try (Blocker query = deadline.shield(abort("query"))) {
      deadline.expire(Runnable::run);
      assertThat(query.aborted()).isTrue();
      assertThat(Thread.currentThread().isInterrupted()).isFalse();
      assertThat(deadline.forbidsIo()).isFalse();
    }

    assertThat(Thread.currentThread().isInterrupted()).isTrue();
    assertThat(deadline.forbidsIo()).isTrue();
    assertThat(deadline.end()).isTrue();
  }

  @Test
  void aShieldLetsARollbackThroughAfterExpiryUntilItIsGivenUp() {
    Deadline deadline = open();
    deadline.expire(Runnable::run);
    try (Blocker rollback = deadline.shield(abort("rollback"))) {
      assertThat(Thread.currentThread().isInterrupted()).isFalse();
      assertThat(deadline.forbidsIo()).isFalse();

      rollback.abortInner();
      assertThat(deadline.forbidsIo()).isTrue();
    }

    assertThat(deadline.end()).isTrue();
  }

  @Test
  void anOuterDeadlineAbortsWhatAnInnerOneBlocksOnAndOutlastsIt() {
    Deadline outer = open();
    Deadline inner = open();
    try (Blocker socket = inner.blockOn(abort("socket"))) {
      outer.expire(Runnable::run);
      assertThat(socket.aborted()).isTrue();
      inner.expire(Runnable::run);
    }

    assertThat(inner.end()).isTrue();
    assertThat(Thread.currentThread().isInterrupted()).isTrue();
    assertThat(outer.end()).isTrue();
    assertThat(aborted).containsExactly("socket");
  }

  @Test
  void anInnerDeadlineLeavesAloneWhatBeganOutsideIt() {
    Deadline outer = open();
    try (Blocker statement = outer.blockOn(abort("statement"))) {
      Deadline inner = open();
      try (Blocker socket = inner.blockOn(abort("socket"))) {
        inner.expire(Runnable::run);
        assertThat(socket.aborted()).isTrue();
      }
      assertThat(inner.end()).isTrue();
      assertThat(statement.aborted()).isFalse();
    }

    assertThat(outer.end()).isFalse();
  }
}
