package dev.fusebox.integrations.client.kafka;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Begins each send as its record joins a batch, and keeps records that a fault hit apart. */
final class Batches {
  private static final Answer FULL = Answer.returning(null);

  /** The place of the callback among the arguments of {@code tryAppend}. */
  private static final int CALLBACK = 4;

  /** A send that has drawn its fault. */
  private record Send(ClientCall call, @Nullable BatchFault fault) {}

  private final ClientCalls calls;
  private final Targets targets;
  private final Topics topics;
  private final TestersSends testers;

  /**
   * A producer ends every batch, even when it is forced to close, and that takes it out of here.
   */
  private final Map<ProducerBatch, Batch> hit = new ConcurrentHashMap<>();

  /** Sends that were turned away by a batch with another fault, and are looking for the next. */
  private final Map<Thread, Send> turnedAway = new ConcurrentHashMap<>();

  /** The size of both maps. While it is zero, no hook has anything to do for a fault. */
  private final AtomicInteger faulty = new AtomicInteger();

  Batches(ClientCalls calls, Targets targets, Topics topics, TestersSends testers) {
    this.calls = calls;
    this.targets = targets;
    this.topics = topics;
    this.testers = testers;
  }

  /** Runs for every record, under the lock of its partition's queue. */
  @Nullable Exit append(ProducerBatch batch, Object[] args) throws Throwable {
    Target target = topics.of(ProducerInternals.partition(batch).topic());
    boolean first = ProducerInternals.recordCount(batch) == 0;
    if (target.hasFaults() || anyHit() || Scope.isInAny()) {
      return first || ProducerInternals.hasRoom(batch, args)
          ? appendSingly(batch, target, first, args)
          : null;
    }
    if (first) {
      targets.noteCall(target);
      open(batch, target, args);
    }
    return null;
  }

  private Batch open(ProducerBatch batch, Target target, Object[] args) {
    Batch state = new Batch(this, batch, target, (Callback) args[CALLBACK], calls.timer());
    args[CALLBACK] = state;
    return state;
  }

  private @Nullable Exit appendSingly(
      ProducerBatch batch, Target target, boolean first, Object[] args) {
    Send send = take(turnedAway, Thread.currentThread());
    if (send == null) {
      ClientCall call =
          calls.begin(target, Topics.SEND, ClientCalls.isTraced() ? TestersSends.WRITE : null);
      TestersSends.describe(call, (byte[]) args[1], (byte[]) args[2], (Header[]) args[3]);
      send = new Send(call, BatchFault.of(call.injection()));
    }
    Object found = first ? open(batch, target, args) : ProducerInternals.firstCallback(batch);
    // A batch that is older than an attach has no state, and takes no more records either.
    if (!(found instanceof Batch state)
        || (!first && !BatchFault.areAlike(state.fault, send.fault))) {
      put(turnedAway, Thread.currentThread(), send);
      return FULL;
    }
    if (first && send.fault != null) {
      state.fault = send.fault;
      put(hit, batch, state);
    }
    state.calls.add(send.call);
    testers.appended(send.call, batch);
    return null;
  }

  /** Ends this thread's send if it has begun, and then found no batch. False if there is none. */
  boolean failTurnedAway(Throwable failure) {
    Send send = take(turnedAway, Thread.currentThread());
    if (send != null) {
      send.call.unsent();
      send.call.end(failure);
    }
    return send != null;
  }

  boolean anyHit() {
    return faulty.get() != 0;
  }

  /** The batch's state, if a fault has hit it. */
  @Nullable Batch ifHit(ProducerBatch batch) {
    return anyHit() ? hit.get(batch) : null;
  }

  void forget(ProducerBatch batch) {
    take(hit, batch);
  }

  private <K, V> void put(Map<K, V> map, K key, V value) {
    faulty.incrementAndGet();
    map.put(key, value);
  }

  private <K, V> @Nullable V take(Map<K, V> map, K key) {
    V taken = anyHit() ? map.remove(key) : null;
    if (taken != null) {
      faulty.decrementAndGet();
    }
    return taken;
  }
}
