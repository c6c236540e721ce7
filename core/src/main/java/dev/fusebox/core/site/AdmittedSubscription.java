package dev.fusebox.core.site;

import dev.fusebox.core.call.Call;
import dev.fusebox.core.call.Slot;
import dev.fusebox.core.invoke.Invocation;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A subscription that was admitted at once. Like a {@link PendingReply}, it needs a {@link Call}
 * only if it fails or is cancelled. It holds the bulkhead slot itself, since a stream keeps that
 * after it has been judged.
 */
final class AdmittedSubscription implements Caller.Listener {
  private static final int JUDGED = 1;
  private static final int RELEASED = 2;
  private static final AtomicIntegerFieldUpdater<AdmittedSubscription> STATE =
      AtomicIntegerFieldUpdater.newUpdater(AdmittedSubscription.class, "state");

  private final EntryTicket ticket;
  private final Invocation invocation;
  private final Caller caller;
  private final long start;
  private volatile int state;

  /** The subscriber's thread, until it has subscribed. Only that thread can match it. */
  private @Nullable Thread calling = Thread.currentThread();

  private @Nullable Runnable lastStart;

  AdmittedSubscription(EntryTicket ticket, Invocation invocation, Caller caller, long start) {
    this.ticket = ticket;
    this.invocation = invocation;
    this.caller = caller;
    this.start = start;
  }

  /**
   * Subscribes to the work.
   *
   * @param publisher what the body returned, if it has run already
   */
  void follow(@Nullable Object publisher) {
    try {
      Runnable cancelWork =
          caller.follow(publisher != null ? publisher : invocation.runBody(), this);
      if (isOpen()) {
        caller.whenGivenUp(() -> cancel(cancelWork));
      }
      if (lastStart != null) {
        lastStart.run();
      }
    } catch (Throwable thrown) {
      if (isOpen()) {
        finished(null, thrown);
      } else {
        // The subscriber has had its answer, so this is the subscriber's own exception.
        ended();
        throw AdmittedSubscription.<RuntimeException>unchecked(thrown);
      }
    } finally {
      calling = null;
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Kotlin throws any exception.
  private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
    throw (T) thrown;
  }

  private void cancel(Runnable cancelWork) {
    if (isFirst(JUDGED)) {
      cancelWork.run();
      takeOver(new CancellationException());
    }
  }

  @Override
  public void startLast(Runnable start) {
    lastStart = start;
  }

  @Override
  public void result(@Nullable Object value, @Nullable Throwable failure) {
    if (!isFirst(JUDGED)) {
      return;
    }
    if (failure != null) {
      caller.failedElsewhere = calling != Thread.currentThread();
      takeOver(failure);
      return;
    }
    ticket.judged(start, ticket.chain.timer.nanoTime());
    if (calling == Thread.currentThread()) {
      caller.answer(value, null);
    } else {
      caller.context.run(() -> caller.answer(value, null));
    }
  }

  private void takeOver(Throwable failure) {
    caller.context.run(
        () ->
            new AsyncCall(ticket.site, ticket.chain, ticket.admission, invocation, caller, start)
                .withoutSlot()
                .takeOver(failure));
  }

  @Override
  public void ended() {
    Slot slot = ticket.admission.slot();
    if (slot != null && isFirst(RELEASED)) {
      slot.release();
    }
  }

  private boolean isOpen() {
    return (state & JUDGED) == 0;
  }

  private boolean isFirst(int bit) {
    return (STATE.getAndAccumulate(this, bit, (bits, added) -> bits | added) & bit) == 0;
  }
}
