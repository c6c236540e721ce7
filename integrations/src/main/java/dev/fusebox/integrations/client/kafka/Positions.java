package dev.fusebox.integrations.client.kafka;

import java.time.Duration;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/** Reads and moves a consumer's position. Neither throws, since a poll may have records in hand. */
final class Positions {
  /** A position is known at once, except for a partition that has only just been assigned. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private Positions() {}

  /** The offset of the next record; negative if it cannot be had. */
  static long of(KafkaConsumer<?, ?> consumer, TopicPartition partition) {
    try {
      return consumer.position(partition, PATIENCE);
    } catch (WakeupException meantForTheApplication) {
      consumer.wakeup();
      return -1;
    } catch (KafkaException | IllegalStateException unknownOrUnassigned) {
      return -1;
    }
  }

  /** False if the position may not have moved. */
  static boolean seek(KafkaConsumer<?, ?> consumer, TopicPartition partition, long offset) {
    try {
      consumer.seek(partition, offset);
      return true;
    } catch (KafkaException | IllegalStateException interruptedOrUnassigned) {
      return false;
    }
  }
}
