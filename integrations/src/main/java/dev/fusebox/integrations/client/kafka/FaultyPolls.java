package dev.fusebox.integrations.client.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.core.target.Target;
import dev.fusebox.core.time.Timer;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The polls of one consumer while a fault withholds some of its records. The consumer is really
 * polled all the while, with those partitions paused, so it stays in its group and its other topics
 * flow. They are paused only within the call, so nothing is left to undo.
 */
final class FaultyPolls {
  /** A wait looks this often for the end of its fault. */
  private static final long SLICE_NANOS = MILLISECONDS.toNanos(50);

  private final Topics topics;
  private final Timer timer;
  private final Map<TopicPartition, Withheld> withheld = new LinkedHashMap<>();

  /**
   * Whether the last poll gave fresh records. If so, those that are due have the next to
   * themselves.
   */
  private boolean gaveFresh;

  FaultyPolls(Topics topics, Timer timer) {
    this.topics = topics;
    this.timer = timer;
  }

  boolean isIdle() {
    return withheld.isEmpty();
  }

  /**
   * Polls until there is something to give or to throw, or the timeout has passed. It throws only
   * while it has no records in hand.
   *
   * @param first what the consumer's own poll has given, if that has run
   */
  ConsumerRecords<?, ?> poll(
      ConsumerCall call, @Nullable ConsumerRecords<?, ?> first, long start, long timeout)
      throws ReflectiveOperationException {
    for (ConsumerRecords<?, ?> fetched = first; ; fetched = null) {
      if (fetched == null) {
        throwIfFailing(call.consumer);
        fetched = pollOthers(call, timeout - (timer.nanoTime() - start));
      }
      Delivered delivered = withhold(call.consumer, fetched);
      gaveFresh = !delivered.isEmpty();
      // Fresh and withheld records together could be more than max.poll.records.
      if (!gaveFresh) {
        releaseOnePartition(call.consumer, delivered);
      }
      if (delivered.isEmpty()) {
        throwIfFailing(call.consumer);
      }
      if (!delivered.isEmpty() || timer.nanoTime() - start >= timeout) {
        return delivered.build();
      }
    }
  }

  private ConsumerRecords<?, ?> pollOthers(ConsumerCall call, long timeLeft) {
    KafkaConsumer<?, ?> consumer = call.consumer;
    Set<TopicPartition> pausing = new HashSet<>(consumer.assignment());
    withheld.keySet().retainAll(pausing);
    pausing.removeAll(consumer.paused());
    long now = timer.nanoTime();
    long wait = withheld.isEmpty() ? timeLeft : Math.min(timeLeft, SLICE_NANOS);
    boolean due = false;
    for (Map.Entry<TopicPartition, Withheld> each : withheld.entrySet()) {
      if (pausing.contains(each.getKey())) {
        long left = each.getValue().nanosLeft(now);
        wait = Math.min(wait, left);
        due |= left == 0;
      }
    }
    if (!due || !gaveFresh) {
      pausing.retainAll(withheld.keySet());
    }
    try {
      consumer.pause(pausing);
      call.paused = pausing;
      // The consumer counts in milliseconds, and less than one would make this a busy loop.
      return consumer.poll(Duration.ofMillis(wait <= 0 ? 0 : NANOSECONDS.toMillis(wait) + 1));
    } finally {
      call.paused = Set.of();
      resume(consumer, pausing);
    }
  }

  private static void resume(KafkaConsumer<?, ?> consumer, Set<TopicPartition> paused) {
    boolean interrupted = Thread.interrupted();
    try {
      paused.retainAll(consumer.assignment());
      consumer.resume(paused);
    } catch (KafkaException | IllegalStateException closedOrReassigned) {
      // The pause has gone with the partition, and the poll's records must not be lost.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private Delivered withhold(KafkaConsumer<?, ?> consumer, ConsumerRecords<?, ?> fetched)
      throws ReflectiveOperationException {
    Delivered delivered = new Delivered(fetched);
    long now = timer.nanoTime();
    for (TopicPartition partition : fetched.partitions()) {
      withheld.remove(partition);
      Target target = topics.of(partition.topic());
      List<? extends ConsumerRecord<?, ?>> records = fetched.records(partition);
      Withheld hit =
          target.hasFaults() && !records.isEmpty() ? Withheld.draw(target, records, now) : null;
      if (hit == null) {
        ConsumerHandlers.count(target, records.size());
        continue;
      }
      List<ConsumerRecord<?, ?>> due = hit.takeDue(now);
      // If the consumer cannot be moved back, the application must have every record now.
      if (hit.seekAfter(due, consumer, partition)) {
        delivered.put(partition, due, hit.position());
        keep(partition, hit);
      }
    }
    return delivered;
  }

  private void releaseOnePartition(KafkaConsumer<?, ?> consumer, Delivered delivered) {
    long now = timer.nanoTime();
    TopicPartition partition =
        next(consumer, held -> held.nanosLeft(now) == 0 && !held.failsNow(now));
    if (partition != null) {
      Withheld held = requireNonNull(withheld.remove(partition));
      List<ConsumerRecord<?, ?>> due = held.takeDue(now);
      if (held.seekAfter(due, consumer, partition)) {
        keep(partition, held);
      }
      delivered.put(partition, due, held.position());
    }
  }

  private void keep(TopicPartition partition, Withheld held) {
    if (!held.isEmpty()) {
      withheld.put(partition, held);
    }
  }

  private void throwIfFailing(KafkaConsumer<?, ?> consumer) {
    long now = timer.nanoTime();
    TopicPartition partition = next(consumer, held -> held.failsNow(now));
    if (partition != null) {
      throw requireNonNull(withheld.remove(partition)).fail(now);
    }
  }

  /** A partition that is ready, and that the application has neither paused nor moved. */
  private @Nullable TopicPartition next(KafkaConsumer<?, ?> consumer, Predicate<Withheld> ready) {
    for (var each = withheld.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<TopicPartition, Withheld> held = each.next();
      if (ready.test(held.getValue()) && !consumer.paused().contains(held.getKey())) {
        if (Positions.of(consumer, held.getKey()) == held.getValue().position()) {
          return held.getKey();
        }
        each.remove();
      }
    }
    return null;
  }
}
