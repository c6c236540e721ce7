package dev.fusebox.integrations.client.kafka;

import static java.util.Objects.requireNonNull;

import dev.fusebox.control.FaultKind;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The records of one partition that have been fetched, and that a fault keeps from the application.
 * The consumer's position is always at the first of them. So forgetting them loses nothing: they
 * are fetched again, and no commit has passed them.
 */
final class Withheld {
  /** One delivery of a record. */
  private record Delivery(ConsumerRecord<?, ?> record, @Nullable Injection fault) {}

  private final Target target;
  private final long since;
  private final Deque<Delivery> deliveries = new ArrayDeque<>();
  private long position;

  private Withheld(Target target, long position, long since) {
    this.target = target;
    this.position = position;
    this.since = since;
  }

  /** Draws the fault of each record, up to the first error. Null if none is hit. */
  static @Nullable Withheld draw(
      Target target, List<? extends ConsumerRecord<?, ?>> records, long now) {
    Withheld withheld = new Withheld(target, records.get(records.size() - 1).offset() + 1, now);
    boolean hit = false;
    for (ConsumerRecord<?, ?> record : records) {
      Injection fault;
      try (Scope unused = RecordRequests.withHeadersOf(record)) {
        fault = target.inject(Topics.POLL);
      }
      withheld.deliveries.add(new Delivery(record, fault == null ? null : Topics.acting(fault)));
      hit |= fault != null;
      if (isError(fault)) {
        break;
      }
    }
    return hit ? withheld : null;
  }

  private static boolean isError(@Nullable Injection fault) {
    return fault != null && fault.hasError() && !fault.isDown();
  }

  boolean isEmpty() {
    return deliveries.isEmpty();
  }

  /**
   * Where the consumer was left. If it is elsewhere, the application or a rebalance has moved it.
   */
  long position() {
    return position;
  }

  /** How long the first record has yet to wait. */
  long nanosLeft(long now) {
    Injection fault = deliveries.getFirst().fault;
    if (fault == null || fault.hasEnded()) {
      return 0;
    }
    return fault.isDown() ? Long.MAX_VALUE : Math.max(0, fault.delayNanos() - (now - since));
  }

  /** Whether a poll is to throw in place of the first record. */
  boolean failsNow(long now) {
    return isError(deliveries.getFirst().fault) && nanosLeft(now) == 0;
  }

  /** Counts the first record's failure. Forget all the records after it. */
  RuntimeException fail(long now) {
    Delivery first = deliveries.getFirst();
    Injection fault = requireNonNull(first.fault);
    ConsumerRecord<?, ?> record = first.record;
    RuntimeException error =
        Topics.error(
            fault,
            () ->
                new KafkaException(
                    "Could not fetch offset %s of %s-%s: %s"
                        .formatted(
                            record.offset(), record.topic(), record.partition(), fault.message())));
    Topics.failed(target, error, now);
    return error;
  }

  /** Takes the records that are due, in order. One that comes twice is the last, and stays. */
  List<ConsumerRecord<?, ?>> takeDue(long now) {
    List<ConsumerRecord<?, ?>> due = new ArrayList<>();
    while (!isEmpty() && nanosLeft(now) == 0 && !failsNow(now)) {
      Delivery next = deliveries.removeFirst();
      due.add(next.record);
      if (next.fault == null || next.fault.delayNanos() == 0) {
        target.meter().untimed(Outcome.OK);
      } else {
        target.meter().record(Outcome.OK, now - since);
      }
      if (next.fault != null && next.fault.kind() instanceof FaultKind.Twice) {
        deliveries.addFirst(new Delivery(next.record, null));
        break;
      }
    }
    return due;
  }

  /** Puts the consumer at the first record that is left, or after these. False if that failed. */
  boolean seekAfter(
      List<ConsumerRecord<?, ?>> taken, KafkaConsumer<?, ?> consumer, TopicPartition partition) {
    long wanted =
        isEmpty()
            ? taken.get(taken.size() - 1).offset() + 1
            : deliveries.getFirst().record.offset();
    boolean there = wanted == position || Positions.seek(consumer, partition, wanted);
    position = wanted;
    return there;
  }
}
