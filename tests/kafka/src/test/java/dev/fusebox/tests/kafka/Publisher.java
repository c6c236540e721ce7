package dev.fusebox.tests.kafka;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A service that knows nothing of Fusebox. Its routes send to a topic, and a thread consumes it.
 */
public final class Publisher {
  private static final Map<String, Object> SETTINGS = new HashMap<>();
  private static final List<String> consumed = new CopyOnWriteArrayList<>();
  private static final Map<String, Future<RecordMetadata>> sends = new ConcurrentHashMap<>();
  private static String topic;
  private static KafkaProducer<String, String> producer;

  private Publisher() {}

  public static void main(String[] args) throws Exception {
    topic = args[1];
    SETTINGS.put("bootstrap.servers", args[0]);
    SETTINGS.put("group.id", topic);
    SETTINGS.put("auto.offset.reset", "earliest");
    SETTINGS.put("enable.idempotence", "true");
    producer = new KafkaProducer<>(SETTINGS, new StringSerializer(), new StringSerializer());
    Executors.newSingleThreadExecutor().execute(Publisher::consume);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/publish", Publisher::publish);
    server.start();
    System.out.println("listening on " + server.getAddress().getPort());
    Puppet.serve(Publisher.class);
  }

  private static void consume() {
    try (var consumer =
        new KafkaConsumer<>(SETTINGS, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      while (!Thread.interrupted()) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> consumed.add(record.value()));
      }
    }
  }

  /** It answers 200 whatever becomes of the record. */
  private static void publish(HttpExchange exchange) throws IOException {
    try (exchange) {
      Future<RecordMetadata> sent = producer.send(new ProducerRecord<>(topic, "event"));
      producer.flush();
      exchange.sendResponseHeaders(sent.isDone() ? 200 : 500, -1);
    }
  }

  static String send(String value) {
    sends.put(value, producer.send(new ProducerRecord<>(topic, value)));
    return "sent";
  }

  static boolean awaitSend(String value) throws Exception {
    return sends.get(value).get().hasOffset();
  }

  static List<String> consumed() {
    return consumed;
  }
}
