package dev.fusebox.tests.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.KafkaServer;
import dev.fusebox.harness.OwnAgent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** A new topic on the tests' broker, with the clients that use it. Closing it ends its faults. */
final class Topic implements AutoCloseable {
  static final KafkaServer BROKER = KafkaServer.start();
  static final Instance AGENT = OwnAgent.connect();
  static final ExecutorService THREADS = Executors.newCachedThreadPool(new DaemonThreads("test"));

  private static final AtomicInteger NUMBERS = new AtomicInteger();
  private static final Admin ADMIN = Admin.create(Map.of("bootstrap.servers", BROKER.address()));

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(BROKER::close));
  }

  final String name = "topic-" + NUMBERS.incrementAndGet();
  final String target = "kafka:" + name;
  final TopicPartition partition = new TopicPartition(name, 0);

  /** Stands between the broker and this topic's clients. */
  final BrokerRelay relay = new BrokerRelay(BROKER.port());

  private final List<String> faults = new CopyOnWriteArrayList<>();
  private final List<Runnable> closings = new CopyOnWriteArrayList<>();

  Topic() throws Exception {
    ADMIN.createTopics(List.of(new NewTopic(name, 1, (short) 1))).all().get();
    // The broker leads the partition a moment later, and a client that came first would back off.
    eventually(
        () ->
            assertThat(ADMIN.listOffsets(Map.of(partition, OffsetSpec.latest())).all().get())
                .hasSize(1));
  }

  /** Settings for either kind of client, with more that are given as {@code key=value}. */
  Map<String, Object> settings(String... more) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("bootstrap.servers", "127.0.0.1:" + relay.port());
    settings.put("key.serializer", StringSerializer.class);
    settings.put("value.serializer", StringSerializer.class);
    settings.put("key.deserializer", StringDeserializer.class);
    settings.put("value.deserializer", StringDeserializer.class);
    settings.put("group.id", name);
    settings.put("auto.offset.reset", "earliest");
    settings.put("enable.auto.commit", "false");
    settings.put("fetch.max.wait.ms", "100");
    settings.put("enable.metrics.push", "false");
    for (String setting : more) {
      String[] sides = setting.split("=", 2);
      settings.put(sides[0], sides[1]);
    }
    return settings;
  }

  KafkaProducer<String, String> producer(String... settings) {
    KafkaProducer<String, String> producer = new KafkaProducer<>(settings(settings));
    closings.add(() -> producer.close(Duration.ZERO));
    return producer;
  }

  /** A consumer that has subscribed to the topic. */
  KafkaConsumer<String, String> consumer(String... settings) {
    KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings(settings));
    consumer.subscribe(List.of(name));
    closings.add(consumer::close);
    return consumer;
  }

  ProducerRecord<String, String> record(String value) {
    return new ProducerRecord<>(name, value);
  }

  /** Puts records in the log. */
  void fill(String... values) throws Exception {
    try (KafkaProducer<String, String> producer = new KafkaProducer<>(direct())) {
      for (Future<RecordMetadata> sent :
          Stream.of(values).map(value -> producer.send(record(value))).toList()) {
        sent.get();
      }
    }
  }

  private Map<String, Object> direct() {
    return settings("bootstrap.servers=" + BROKER.address(), "isolation.level=read_committed");
  }

  /** Ends the faults, and reads what the broker has, without aborted transactions. */
  List<String> log() {
    endFaults();
    try (KafkaConsumer<String, String> reader = new KafkaConsumer<>(direct())) {
      reader.assign(List.of(partition));
      reader.seekToBeginning(List.of(partition));
      long end = reader.endOffsets(List.of(partition)).get(partition);
      List<String> values = new ArrayList<>();
      while (reader.position(partition) < end) {
        values.addAll(poll(reader));
      }
      return values;
    }
  }

  /** The offset that a group has committed; 0 for none. */
  long committedBy(String group) throws Exception {
    OffsetAndMetadata offset =
        ADMIN.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().get(partition);
    return offset == null ? 0 : offset.offset();
  }

  /** Adds a fault, whose fields are given as {@code key=value}, or as a flag's key. */
  String inject(String... fields) {
    FaultBuilder fault = FaultSpec.on(target);
    for (String field : fields) {
      String[] sides = field.split("=", 2);
      fault.set(sides[0], sides.length == 1 ? "true" : sides[1]);
    }
    String id = AGENT.addFault(fault.build()).id();
    faults.add(id);
    return id;
  }

  long hits() {
    return AGENT.faults().stream()
        .filter(fault -> faults.contains(fault.id()))
        .mapToLong(Fault::hits)
        .sum();
  }

  void endFaults() {
    faults.forEach(AGENT::removeFault);
    faults.clear();
  }

  TargetStats stats() {
    return AGENT.targets().stream()
        .filter(each -> each.name().equals(target))
        .findFirst()
        .orElseThrow();
  }

  static List<String> poll(Consumer<String, String> consumer) {
    List<String> values = new ArrayList<>();
    consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
    return values;
  }

  /** Polls until it has at least so many values. */
  static List<String> take(Consumer<String, String> consumer, int count) {
    List<String> values = new ArrayList<>();
    while (values.size() < count) {
      values.addAll(poll(consumer));
    }
    return values;
  }

  static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(Child.PATIENCE)
        .ignoreExceptionsInstanceOf(ExecutionException.class)
        .untilAsserted(assertion);
  }

  @Override
  public void close() throws IOException {
    endFaults();
    relay.recover();
    closings.forEach(Runnable::run);
    relay.close();
    assertThat(AGENT.status().problems()).isEmpty();
  }
}
