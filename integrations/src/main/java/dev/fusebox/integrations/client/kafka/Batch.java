package dev.fusebox.integrations.client.kafka;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCall;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.jspecify.annotations.Nullable;

/**
 * What the agent knows of one of the producer's batches. Sending threads use it under the lock of
 * the partition's queue, and the network thread once the batch is closed.
 */
final class Batch {
  final Target target;

  /**
   * The sends that have a record of their own. The others are only counted, when the batch ends.
   */
  final List<ClientCall> calls = new ArrayList<>(1);

  volatile @Nullable BatchFault fault;

  private final long start;

  /** Set when the producer splits the batch, whose own count then no longer applies. */
  private int recordCount = -1;

  Batch(Target target, long start) {
    this.target = target;
    this.start = start;
  }

  /** Says how many records it stands for, unless that has been said. */
  void countAs(int records) {
    recordCount = recordCount < 0 ? records : recordCount;
  }

  /** Records every send. Those with no record of their own are timed from the batch's first. */
  void end(ProducerBatch batch, @Nullable Throwable failure, long now) {
    countAs(ProducerInternals.recordCount(batch));
    for (ClientCall call : calls) {
      call.end(failure);
    }
    Outcome outcome = Topics.outcome(failure);
    FailureCause cause = failure == null ? null : FailureCauses.of(failure, false);
    Meter meter = target.meter();
    for (int i = calls.size(); i < recordCount; i++) {
      if (cause != null) {
        target.ended(cause, null, now);
      }
      meter.record(outcome, now - start);
    }
  }
}
