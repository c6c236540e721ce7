package dev.fusebox.tests.kafka;

import dev.fusebox.harness.Puppet;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The client's side of {@link KafkaCost}, with Kafka's default settings. */
final class KafkaWork {
  private static final int RECORDS_A_TURN = 200_000;
  private static final int TRIPS_A_TURN = 20;
  private static final int TRIP_TURNS = 300;
  private static final byte[] VALUE = new byte[100];

  private static String broker;
  private static KafkaProducer<byte[], byte[]> producer;
  private static KafkaConsumer<byte[], byte[]> consumer;

  private KafkaWork() {}

  public static void main(String[] args) throws Exception {
    broker = args[0];
    producer = producer(Map.of("bootstrap.servers", broker));
    consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", broker, "fetch.max.wait.ms", 10),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    Puppet.serve(KafkaWork.class);
  }

  private static KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings) {
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Returns the records a second. */
  static double produce(String topic) {
    long start = System.nanoTime();
    for (int i = 0; i < RECORDS_A_TURN; i++) {
      var unused = producer.send(new ProducerRecord<>(topic, VALUE));
    }
    producer.flush();
    return RECORDS_A_TURN * 1e9 / (System.nanoTime() - start);
  }

  /** Returns the records a second of a consumer that does nothing with them. */
  static double consume() {
    TopicPartition partition = new TopicPartition("read", 0);
    consumer.assign(List.of(partition));
    consumer.seek(partition, 0);
    long start = System.nanoTime();
    for (long bytes = 0; bytes < (long) RECORDS_A_TURN * VALUE.length; ) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
        bytes += record.value().length;
      }
    }
    return RECORDS_A_TURN * 1e9 / (System.nanoTime() - start);
  }

  /** Swaps the bridge's table of sites for an empty one, in every other turn. */
  static String roundTrips() throws Exception {
    Field table = Class.forName("java.lang.FuseboxBridge2").getDeclaredField("sites");
    table.setAccessible(true);
    try (var prompt = producer(Map.of("bootstrap.servers", broker, "linger.ms", 0))) {
      medianTrip(prompt);
      Object sites = table.get(null);
      Object none = Array.newInstance(sites.getClass().getComponentType(), Array.getLength(sites));
      long[] bare = new long[TRIP_TURNS];
      long[] added = new long[TRIP_TURNS];
      for (int turn = -TRIP_TURNS; turn < TRIP_TURNS; turn++) {
        boolean hooksFirst = turn % 2 == 0;
        table.set(null, hooksFirst ? sites : none);
        long first = medianTrip(prompt);
        table.set(null, hooksFirst ? none : sites);
        long second = medianTrip(prompt);
        if (turn >= 0) {
          bare[turn] = hooksFirst ? second : first;
          added[turn] = hooksFirst ? first - second : second - first;
        }
      }
      table.set(null, sites);
      double trip = median(bare);
      return "%.0f microseconds; the hooks add %.1f (%.1f%%)"
          .formatted(trip / 1e3, median(added) / 1e3, 100 * median(added) / trip);
    }
  }

  private static long medianTrip(KafkaProducer<byte[], byte[]> prompt) throws Exception {
    long[] times = new long[TRIPS_A_TURN];
    for (int i = 0; i < times.length; i++) {
      long start = System.nanoTime();
      prompt.send(new ProducerRecord<>("sent", VALUE)).get();
      times[i] = System.nanoTime() - start;
    }
    return median(times);
  }

  private static long median(long[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }
}
