package dev.fusebox.integrations.client.kafka;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where Kafka's clients are hooked. */
public final class KafkaHooks {
  private static final String HERE = "dev.fusebox.integrations.client.kafka.";
  private static final String PRODUCER = "org.apache.kafka.clients.producer.KafkaProducer";
  private static final String INTERNALS = "org.apache.kafka.clients.producer.internals.";
  private static final String BATCH = INTERNALS + "ProducerBatch";
  private static final String CONSUMER = "org.apache.kafka.clients.consumer.KafkaConsumer";
  private static final String RECORDS = "org.apache.kafka.clients.consumer.ConsumerRecords";
  private static final String CONSUMER_INTERNALS = "org.apache.kafka.clients.consumer.internals.";
  private static final String COORDINATOR = CONSUMER_INTERNALS + "ConsumerCoordinator";

  private KafkaHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
                "Kafka's producer",
                HERE + "ProducerHandlers",
                Hook.on(BATCH, "tryAppend", "append"),
                Hook.on(BATCH, "hasReachedDeliveryTimeout", "expire"),
                Hook.on(BATCH, "completeFutureAndFireCallbacks", "done"),
                Hook.on(
                    INTERNALS + "RecordAccumulator", "shouldStopDrainBatchesForPartition", "drain"),
                Hook.on(INTERNALS + "Sender", "runOnce", "loop"),
                Hook.on(INTERNALS + "Sender", "completeBatch(*PartitionResponse;JJ", "reply"),
                Hook.on(INTERNALS + "ProducerMetadata", "requestUpdateForTopic", "lookUp"),
                Hook.on(INTERNALS + "ProducerMetadata", "awaitUpdate", "awaitLookUp"),
                Hook.on(INTERNALS + "ProducerInterceptors", "onSendError", "rejected"),
                Hook.on(PRODUCER, "flush", "flush"),
                Hook.on(PRODUCER, "beginTransaction", "begin"),
                Hook.on(PRODUCER, "commitTransaction", "commit"),
                Hook.on(PRODUCER, "abortTransaction", "abort"))
            .usingSocketsIn("org.apache.kafka."),
        HookSet.of(
            "Kafka's consumer",
            HERE + "ConsumerHandlers",
            Hook.on(CONSUMER, "poll(Ljava/time/Duration;)", "poll"),
            Hook.on(CONSUMER, "poll(J)", "poll").optional(),
            Hook.on(CONSUMER, "commitSync", "commitSync"),
            Hook.on(CONSUMER, "commitAsync", "commitAsync"),
            Hook.on(CONSUMER, "pause", "pause"),
            Hook.on(CONSUMER, "close", "close"),
            Hook.on(CONSUMER_INTERNALS + "SubscriptionState", "allConsumed", "positions"),
            Hook.on(COORDINATOR, "doAutoCommitOffsetsAsync", "autoCommit").optional(),
            Hook.on(COORDINATOR, "autoCommitOffsetsAsync", "autoCommit").optional(),
            Hook.on(COORDINATOR, "maybeAutoCommitOffsetsSync", "autoCommit"),
            Hook.on(CONSUMER_INTERNALS + "CommitRequestManager", "maybeAutoCommit*", "autoCommit")
                .optional(),
            Hook.on(RECORDS, "iterator", "iterator"),
            Hook.on(RECORDS, "records", "records")));
  }
}
