package dev.fusebox.tests.corpus;

import static dev.fusebox.tests.corpus.Surroundings.TIMEOUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Spring MVC on Tomcat, whose writes are Kafka sends. */
@RestController
@EnableAutoConfiguration(
    excludeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
public class KafkaService {
  private final KafkaProducer<String, String> producer = producer(Map.of());
  private final KafkaProducer<String, String> patient =
      producer(Map.of("delivery.timeout.ms", 120_000));
  private final KafkaProducer<String, String> repeating =
      producer(Map.of("enable.idempotence", false));
  private final KafkaProducer<String, String> unrepeating =
      producer(Map.of("enable.idempotence", false, "retries", 0));

  public static void main(String[] args) {
    var context =
        SpringApplication.run(
            KafkaService.class,
            "--server.port=0",
            "--server.address=127.0.0.1",
            "--logging.level.root=OFF");
    Surroundings.announce(context.getEnvironment().getProperty("local.server.port", int.class));
  }

  private static KafkaProducer<String, String> producer(Map<String, Object> own) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("bootstrap.servers", Surroundings.BROKER);
    settings.put("linger.ms", 0);
    settings.put("request.timeout.ms", (int) TIMEOUT.toMillis());
    settings.put("delivery.timeout.ms", (int) TIMEOUT.toMillis());
    settings.putAll(own);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  private static ProducerRecord<String, String> event(String topic) {
    return new ProducerRecord<>(topic, "{\"item\": \"kettle\"}");
  }

  private static String send(
      KafkaProducer<String, String> through, ProducerRecord<String, String> record)
      throws Exception {
    through.send(record).get();
    return "done";
  }

  @Case
  @PostMapping("/sends")
  String sends() throws Exception {
    return send(producer, event("orders"));
  }

  @Case("no-timeout")
  @PostMapping("/waitsForEver")
  String waitsForEver() throws Exception {
    return send(patient, event("orders"));
  }

  @Case("lost-write")
  @PostMapping("/swallowsTheFailure")
  String swallowsTheFailure() throws Exception {
    try {
      return send(producer, event("orders"));
    } catch (ExecutionException swallowed) {
      return "done";
    }
  }

  @Case
  @PostMapping("/sendsInTheBackground")
  String sendsInTheBackground() {
    var unused = producer.send(event("views"));
    return "done";
  }

  @Case("repeated-write")
  @PostMapping("/isNotIdempotent")
  String isNotIdempotent() throws Exception {
    return send(repeating, event("orders"));
  }

  @Case("repeated-write")
  @PostMapping("/sendsAgain")
  String sendsAgain() throws Exception {
    return sendTwiceAtMost(event("orders"));
  }

  @Case
  @PostMapping("/sendsAgainWithAKey")
  String sendsAgainWithAKey() throws Exception {
    ProducerRecord<String, String> record = event("orders");
    record.headers().add("Idempotency-Key", UUID.randomUUID().toString().getBytes(UTF_8));
    return sendTwiceAtMost(record);
  }

  private String sendTwiceAtMost(ProducerRecord<String, String> record) throws Exception {
    try {
      return send(unrepeating, record);
    } catch (ExecutionException first) {
      Thread.sleep(50);
      return send(unrepeating, record);
    }
  }

  @Case("partial-write")
  @PostMapping("/sendsTwo")
  String sendsTwo() throws Exception {
    send(producer, event("orders"));
    return send(producer, event("invoices"));
  }

  @Case
  @PostMapping("/sendsTwoInATransaction")
  String sendsTwoInATransaction() throws Exception {
    try (var own = producer(Map.of("transactional.id", UUID.randomUUID().toString()))) {
      own.initTransactions();
      own.beginTransaction();
      try {
        send(own, event("payments"));
        send(own, event("receipts"));
      } catch (ExecutionException failed) {
        own.abortTransaction();
        throw failed;
      }
      own.commitTransaction();
      return "done";
    }
  }
}
