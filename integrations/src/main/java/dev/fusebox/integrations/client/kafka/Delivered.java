package dev.fusebox.integrations.client.kafka;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Builds what a poll returns, where a fault has changed the records of some partitions. */
final class Delivered {
  /** Since 4.0, a poll also says where each partition goes on. Frameworks commit that. */
  private static final @Nullable Method NEXT_OFFSETS =
      Arrays.stream(ConsumerRecords.class.getMethods())
          .filter(method -> method.getName().equals("nextOffsets"))
          .findFirst()
          .orElse(null);

  private final Map<TopicPartition, List<?>> records = new LinkedHashMap<>();
  private final Map<Object, Object> nextOffsets = new HashMap<>();

  Delivered(ConsumerRecords<?, ?> fetched) throws ReflectiveOperationException {
    fetched.partitions().forEach(partition -> records.put(partition, fetched.records(partition)));
    if (NEXT_OFFSETS != null) {
      nextOffsets.putAll((Map<?, ?>) NEXT_OFFSETS.invoke(fetched));
    }
  }

  /** Replaces a partition's records, after which the consumer goes on at the given offset. */
  void put(TopicPartition partition, List<ConsumerRecord<?, ?>> given, long next) {
    if (given.isEmpty()) {
      records.remove(partition);
      nextOffsets.remove(partition);
    } else {
      records.put(partition, given);
      nextOffsets.put(
          partition, new OffsetAndMetadata(next, given.get(given.size() - 1).leaderEpoch(), ""));
    }
  }

  boolean isEmpty() {
    return records.isEmpty();
  }

  ConsumerRecords<?, ?> build() throws ReflectiveOperationException {
    return NEXT_OFFSETS == null
        ? ConsumerRecords.class.getConstructor(Map.class).newInstance(records)
        : ConsumerRecords.class
            .getConstructor(Map.class, Map.class)
            .newInstance(records, nextOffsets);
  }
}
