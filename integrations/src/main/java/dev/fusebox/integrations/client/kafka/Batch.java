package dev.fusebox.integrations.client.kafka;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.time.Clock;
import dev.fusebox.integrations.client.ClientCall;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.jspecify.annotations.Nullable;

/**
 * What the agent knows of one of the producer's batches. It is kept in the batch itself, as the
 * callback of its first record, and so hears of the batch's end before any sender does. Sending
 * threads use it under the lock of the partition's queue, and the network thread after that.
 */
final class Batch implements Callback {
  final Target target;

  /** The sends that have a record of their own. The others are only counted, at the end. */
  final List<ClientCall> calls = new ArrayList<>();

  volatile @Nullable BatchFault fault;

  private final Batches owner;
  private final ProducerBatch batch;
  private final @Nullable Callback first;
  private final Clock clock;
  private final long start;

  Batch(Batches owner, ProducerBatch batch, Target target, @Nullable Callback first, Clock clock) {
    this.owner = owner;
    this.batch = batch;
    this.target = target;
    this.first = first;
    this.clock = clock;
    this.start = clock.nanoTime();
  }

  @Override
  public void onCompletion(@Nullable RecordMetadata metadata, @Nullable Exception failure) {
    try {
      owner.forget(batch);
      record(failure);
    } finally {
      if (first != null) {
        first.onCompletion(metadata, failure);
      }
    }
  }

  /** Records every send. Those with no record of their own are timed from the batch's first. */
  private void record(@Nullable Exception failure) {
    for (ClientCall call : calls) {
      call.end(failure);
    }
    long now = clock.nanoTime();
    Outcome outcome = Topics.outcome(failure);
    FailureCause cause = failure == null ? null : FailureCauses.of(failure, false);
    Meter meter = target.meter();
    for (int left = ProducerInternals.recordCount(batch) - calls.size(); left > 0; left--) {
      if (cause != null) {
        target.ended(cause, null, now);
      }
      meter.record(outcome, now - start);
    }
  }
}
