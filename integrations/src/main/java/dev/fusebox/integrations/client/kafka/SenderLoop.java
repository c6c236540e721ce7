package dev.fusebox.integrations.client.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.hook.Answer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.apache.kafka.clients.producer.internals.Sender;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ProduceResponse.PartitionResponse;
import org.jspecify.annotations.Nullable;

/**
 * Acts out faults on a producer's network thread, which never waits for one.
 *
 * <p>It is open during a turn of the sender's loop, while any batch has a fault. What must wait is
 * put aside, and {@link #finish} then runs the sender's further turns until all of it is let go.
 * That is part of one hooked call, so a detach leaves no partition muted and no send unanswered.
 */
final class SenderLoop extends Scope {
  /**
   * A broker remembers so many batches of a producer, and could not tell a repeat of an older one.
   */
  private static final int MAX_IN_FLIGHT = 5;

  private static final Answer SKIP = Answer.returning(null);
  private static final Answer STOP_DRAINING = Answer.returning(true);

  /** The arguments of {@code Sender.completeBatch}, and the fault of their batch if it has one. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Reply(Object[] args, @Nullable Batch state) {}

  /** A tester's batch, which the producer is done with, but whose senders have not been told. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Callbacks(ProducerBatch batch, Object[] args, BatchFault fault, boolean late) {}

  private final Sender sender;
  private final Timer timer;
  private final Map<TopicPartition, Deque<Reply>> replies = new HashMap<>();
  private final List<Callbacks> callbacks = new ArrayList<>();

  /** The partitions from which nothing is sent, each with the condition for going on. */
  private final Map<TopicPartition, BooleanSupplier> muted = new HashMap<>();

  /** Whether the reply that the sender is being given has been held already. */
  private boolean releasing;

  SenderLoop(Sender sender, Timer timer) {
    this.sender = sender;
    this.timer = timer;
  }

  /** A batch is next in its partition. Null lets it be sent. */
  @Nullable Answer drain(ProducerBatch batch, @Nullable Batch state) {
    TopicPartition partition = ProducerInternals.partition(batch);
    if (isWindowFull(partition)) {
      return mute(partition, () -> !isWindowFull(partition));
    }
    BatchFault fault = state == null ? null : faultOfAttempt(batch, state);
    if (state == null || fault == null || !fault.injection.hasError()) {
      return null;
    }
    Injection injection = fault.injection;
    if (injection.isDown() && injection.hasEnded()) {
      state.calls.forEach(ClientCall::sentAfterAll);
      return null;
    }
    fault.startWait(injection.isDown() ? Long.MAX_VALUE : injection.delayNanos(), timer, sender);
    if (injection.isDown() || (fault.isWaiting() && !fault.isTesters())) {
      return mute(partition, () -> !fault.isWaiting() || batch.isDone());
    }
    fault.expiring = true;
    return STOP_DRAINING;
  }

  private static @Nullable BatchFault faultOfAttempt(ProducerBatch batch, Batch state) {
    BatchFault fault = state.fault;
    if (fault == null || !fault.spent) {
      return fault;
    }
    if (!batch.hasSequence()) {
      // With no sequence number, the broker will take the repeat for new records.
      state.calls.stream()
          .map(ClientCall::traced)
          .filter(Objects::nonNull)
          .forEach(CallRecord::repeated);
    }
    state.fault = fault.next(state.target);
    return state.fault;
  }

  private boolean isWindowFull(TopicPartition partition) {
    return replies.containsKey(partition)
        && sender.inFlightBatches(partition).size() >= MAX_IN_FLIGHT;
  }

  /** Stopping costs the broker's other partitions one turn, and the next passes over this one. */
  private Answer mute(TopicPartition partition, BooleanSupplier until) {
    muted.put(partition, until);
    ProducerInternals.accumulator(sender).mutePartition(partition);
    return STOP_DRAINING;
  }

  /** The broker has answered for a batch. Later replies of its partition wait behind a held one. */
  @Nullable Answer reply(Object[] args, @Nullable Batch state) {
    if (releasing) {
      return null;
    }
    ProducerBatch batch = (ProducerBatch) args[0];
    BatchFault fault = state == null ? null : state.fault;
    boolean acts =
        fault != null
            && !fault.injection.hasError()
            && ((PartitionResponse) args[1]).error == Errors.NONE
            && ProducerInternals.expectsAcks(sender)
            && !holdsOnlyCallbacks(batch, fault);
    TopicPartition partition = ProducerInternals.partition(batch);
    if (fault != null && acts) {
      fault.startWait(
          Math.min(fault.injection.delayNanos(), ProducerInternals.requestTimeoutNanos(sender)),
          timer,
          sender);
    } else if (!replies.containsKey(partition)) {
      return null;
    }
    replies
        .computeIfAbsent(partition, unused -> new ArrayDeque<>())
        .add(new Reply(args.clone(), acts ? state : null));
    return SKIP;
  }

  /** Others must not wait behind a tester's batch. A transaction has its producer to itself. */
  private static boolean holdsOnlyCallbacks(ProducerBatch batch, BatchFault fault) {
    return fault.isTesters()
        && !fault.injection.reset()
        && !fault.injection.isDown()
        && !batch.isTransactional();
  }

  /**
   * A tester's batch is done. Its senders hear of that after the delay, or the delivery timeout.
   */
  @Nullable Answer holdCallbacks(ProducerBatch batch, Object[] args, BatchFault fault) {
    if (!holdsOnlyCallbacks(batch, fault)
        || (!ProducerInternals.expectsAcks(sender) && !fault.injection.hasError())) {
      return null;
    }
    long age = System.currentTimeMillis() - ProducerInternals.createdMillis(batch);
    long left =
        MILLISECONDS.toNanos(
            Math.max(0, ProducerInternals.accumulator(sender).getDeliveryTimeoutMs() - age));
    fault.startWait(Math.min(fault.injection.delayNanos(), left), timer, sender);
    if (!fault.isWaiting()) {
      return null;
    }
    callbacks.add(new Callbacks(batch, args.clone(), fault, left < fault.injection.delayNanos()));
    return SKIP;
  }

  /** Runs the sender until nothing is held. Returns the first failure, for the sender to log. */
  @Nullable Throwable finish() {
    Throwable failure = null;
    while (!replies.isEmpty() || !callbacks.isEmpty() || !muted.isEmpty()) {
      try {
        boolean forced = ProducerInternals.isForcedToClose(sender);
        // Whatever is let go may be due for sending, or may be what the sender's loop waits for.
        if (!releaseDue(forced) && !forced) {
          ProducerInternals.runOnce(sender);
        }
      } catch (Throwable thrown) {
        failure = failure == null ? thrown : failure;
      }
    }
    return failure;
  }

  /** Lets go of one thing whose wait is over. False if there is none. */
  private boolean releaseDue(boolean forced) throws Throwable {
    for (Iterator<Deque<Reply>> each = replies.values().iterator(); each.hasNext(); ) {
      Deque<Reply> held = each.next();
      Reply reply = held.getFirst();
      BatchFault fault = reply.state == null ? null : reply.state.fault;
      if (forced || fault == null || !fault.isWaiting()) {
        held.removeFirst();
        if (held.isEmpty()) {
          each.remove();
        }
        release(reply.args, fault, forced);
        return true;
      }
    }
    for (Iterator<Callbacks> each = callbacks.iterator(); each.hasNext(); ) {
      Callbacks held = each.next();
      if (forced || !held.fault.isWaiting()) {
        each.remove();
        release(held);
        return true;
      }
    }
    for (var each = muted.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<TopicPartition, BooleanSupplier> held = each.next();
      if (forced || held.getValue().getAsBoolean()) {
        ProducerInternals.accumulator(sender).unmutePartition(held.getKey());
        each.remove();
        return true;
      }
    }
    return false;
  }

  private void release(Object[] args, @Nullable BatchFault fault, boolean forced) throws Throwable {
    if (fault != null && forced) {
      // The sender is about to abort the batch, as it would one whose reply had not come.
      fault.cancelWait();
      return;
    }
    if (fault != null) {
      Injection injection = fault.injection;
      boolean late =
          injection.delayNanos() > ProducerInternals.requestTimeoutNanos(sender)
              && !injection.hasEnded();
      fault.spent = late || injection.reset();
      if (fault.spent) {
        args[1] =
            new PartitionResponse(
                late ? ProducerInternals.REQUEST_TIMEOUT_ERROR : Errors.NETWORK_EXCEPTION,
                injection.message());
      }
    }
    args[3] = System.currentTimeMillis();
    releasing = true;
    try {
      ProducerInternals.completeBatch(sender, args);
    } finally {
      releasing = false;
    }
  }

  private static void release(Callbacks held) throws Throwable {
    held.fault.cancelWait();
    if (held.late && !held.fault.injection.hasEnded()) {
      TimeoutException expired =
          new TimeoutException(
              "The delivery timeout has passed: " + held.fault.injection.message());
      ProducerHandlers.failWith(held.args, expired);
    }
    ProducerInternals.fireCallbacks(held.batch, held.args);
  }
}
