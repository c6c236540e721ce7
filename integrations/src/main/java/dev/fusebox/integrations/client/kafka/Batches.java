package dev.fusebox.integrations.client.kafka;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import java.util.Deque;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Begins each send as its record joins a batch, and keeps records that a fault hit apart. */
final class Batches {
  private static final Answer FULL = Answer.returning(null);

  /** A send that has drawn its fault. */
  private record Send(ClientCall call, @Nullable BatchFault fault) {}

  private final ClientCalls calls;
  private final Topics topics;
  private final TestersSends testers;
  private final Attachments<ProducerBatch, Batch> all = new Attachments<>();
  private final Attachments<ProducerBatch, Batch> hit = new Attachments<>();

  /** Sends that were turned away by a batch with another fault, and are looking for the next. */
  private final Attachments<Thread, Send> turnedAway = new Attachments<>();

  Batches(ClientCalls calls, Topics topics, TestersSends testers) {
    this.calls = calls;
    this.topics = topics;
    this.testers = testers;
  }

  /** Runs for every record, under the lock of its partition's queue. */
  @Nullable Exit append(ProducerBatch batch, Object[] args) throws Throwable {
    Target target = topics.of(ProducerInternals.partition(batch).topic());
    boolean first = ProducerInternals.recordCount(batch) == 0;
    if (first
        || target.hasFaults()
        || Scope.isInAny()
        || hit.size() != 0
        || turnedAway.size() != 0) {
      return ProducerInternals.hasRoom(batch, args)
          ? appendSingly(batch, target, first, args)
          : null;
    }
    return null;
  }

  private @Nullable Exit appendSingly(
      ProducerBatch batch, Target target, boolean first, Object[] args) {
    Send send = turnedAway.size() == 0 ? null : turnedAway.remove(Thread.currentThread());
    if (send == null) {
      ClientCall call =
          calls.begin(target, Topics.SEND, ClientCalls.isTraced() ? TestersSends.WRITE : null);
      TestersSends.describe(call, (byte[]) args[1], (byte[]) args[2], (Header[]) args[3]);
      send = new Send(call, BatchFault.of(call.injection()));
    }
    Batch state = first ? new Batch(target, calls.timer().nanoTime()) : all.get(batch);
    // A batch that is older than an attach has no state, and takes no more records either.
    if (state == null || (!first && !BatchFault.areAlike(state.fault, send.fault))) {
      turnedAway.put(Thread.currentThread(), send);
      return FULL;
    }
    if (first) {
      state.fault = send.fault;
      keep(batch, state);
    }
    state.calls.add(send.call);
    testers.appended(send.call, batch);
    return null;
  }

  private void keep(ProducerBatch batch, Batch state) {
    all.put(batch, state);
    if (state.fault != null) {
      hit.put(batch, state);
    }
  }

  /** Ends this thread's send if it has begun, and then found no batch. False if there is none. */
  boolean failTurnedAway(Throwable failure) {
    Send send = turnedAway.remove(Thread.currentThread());
    if (send != null) {
      send.call.unsent();
      send.call.end(failure);
    }
    return send != null;
  }

  boolean anyHit() {
    return hit.size() != 0;
  }

  /** The batch's state, if a fault has hit it. */
  @Nullable Batch ifHit(ProducerBatch batch) {
    return anyHit() ? hit.get(batch) : null;
  }

  /** The pieces of a batch that was too large take its place. The last ends all of its sends. */
  void split(ProducerBatch whole, Deque<?> pieces) {
    Batch state = forget(whole);
    if (state != null) {
      state.countAs(ProducerInternals.recordCount(whole));
      keep((ProducerBatch) pieces.getLast(), state);
    }
  }

  void end(ProducerBatch batch, @Nullable Throwable failure) {
    Batch state = forget(batch);
    if (state != null) {
      state.end(batch, failure, calls.timer().nanoTime());
    }
  }

  private @Nullable Batch forget(ProducerBatch batch) {
    if (anyHit()) {
      hit.remove(batch);
    }
    return all.remove(batch);
  }
}
