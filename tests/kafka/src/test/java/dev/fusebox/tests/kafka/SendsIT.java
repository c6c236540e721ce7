package dev.fusebox.tests.kafka;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Outcomes;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.TargetStats;
import dev.fusebox.tests.kafka.Comparison.Scenario;
import dev.fusebox.tests.kafka.Comparison.Seen;
import dev.fusebox.tests.kafka.Comparison.Step;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults on a producer's sends. */
class SendsIT {
  private static final String IDEMPOTENT = "enable.idempotence=true";
  private static final String NOT_IDEMPOTENT = "enable.idempotence=false";
  private static final String[] IMPATIENT = {"request.timeout.ms=3000", "delivery.timeout.ms=4000"};

  /** Sends one record under the trouble, on a producer that has sent before. */
  private static Scenario oneSend(String... settings) {
    return (topic, trouble) -> {
      var producer = warm(topic, settings);
      trouble.on(topic);
      return Seen.timing(() -> producer.send(topic.record("a")).get(), () -> logOf(topic));
    };
  }

  private static KafkaProducer<String, String> warm(Topic topic, String... settings) {
    var producer = topic.producer(settings);
    Topic.eventually(() -> producer.send(topic.record("warm")).get());
    return producer;
  }

  private static List<String> logOf(Topic topic) {
    return topic.log().stream().filter(value -> !value.equals("warm")).toList();
  }

  private static Step losingOneAck() {
    return topic -> {
      AtomicBoolean lost = new AtomicBoolean();
      topic.relay.misbehave(ApiKeys.PRODUCE, reply -> lost.getAndSet(true));
    };
  }

  private static Step slowAcks(Duration delay) {
    return topic -> topic.relay.delay(ApiKeys.PRODUCE, delay);
  }

  @Test
  void aDelayHoldsTheAcknowledgementOfARecordThatIsWritten() throws Exception {
    Seen seen =
        Comparison.of("send, delay", ofSeconds(1), oneSend(), slowAcks(ofSeconds(1)), "delay=1s");
    assertThat(seen.result()).isEqualTo("ok");
    assertThat(seen.data()).containsExactly("a");
  }

  @Test
  void aDelayBeyondTheRequestTimeoutFailsASendThatIsNotRetried() throws Exception {
    Scenario scenario = oneSend(NOT_IDEMPOTENT, "retries=0", "request.timeout.ms=3000");
    Seen seen =
        Comparison.of(
            "send, delay beyond the request timeout",
            ofSeconds(3),
            scenario,
            slowAcks(ofSeconds(60)),
            "delay=60s");
    assertThat(seen.result()).isIn("TimeoutException", "NetworkException");
    assertThat(seen.data()).containsExactly("a");
  }

  @Test
  void aHangEndsAtTheDeliveryTimeout() throws Exception {
    Scenario scenario = oneSend(IDEMPOTENT, IMPATIENT[0], IMPATIENT[1]);
    Seen seen =
        Comparison.of("send, hang", ofSeconds(4), scenario, slowAcks(ofSeconds(60)), "hang");
    assertThat(seen.result()).isEqualTo("TimeoutException");
    assertThat(seen.data()).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({"true, 9, ok, 1", "false, 9, ok, 2", "false, 0, NetworkException, 1"})
  void aResetLosesTheAcknowledgement(boolean idempotent, int retries, String result, int copies)
      throws Exception {
    Scenario scenario = oneSend("enable.idempotence=" + idempotent, "retries=" + retries);
    Seen seen =
        Comparison.of(
            "send, reset, idempotent " + idempotent + ", retries " + retries,
            Duration.ZERO,
            scenario,
            losingOneAck(),
            "reset",
            "first=1");
    assertThat(seen.result()).isEqualTo(result);
    assertThat(seen.data()).hasSize(copies);
  }

  @Test
  void whileDownARecordWaitsUntilItExpires() throws Exception {
    Seen seen =
        Comparison.of(
            "send, down", ofSeconds(4), oneSend(IMPATIENT), topic -> topic.relay.close(), "down");
    assertThat(seen.result()).isEqualTo("TimeoutException");
    assertThat(seen.data()).isEmpty();
  }

  @Test
  void whileDownANewProducerBlocksItsCaller() throws Exception {
    Scenario cold =
        (topic, trouble) -> {
          trouble.on(topic);
          var producer = topic.producer("max.block.ms=1000");
          return Seen.timing(() -> producer.send(topic.record("a")).get(0, SECONDS), topic::log);
        };
    Seen seen =
        Comparison.of("first send, down", ofSeconds(1), cold, topic -> topic.relay.close(), "down");
    assertThat(seen.result()).isEqualTo("TimeoutException");
    assertThat(seen.data()).isEmpty();
  }

  @Test
  void anErrorIsAStoppedBrokersWithoutTheWait() throws Exception {
    Seen seen =
        Comparison.of(
            "send, error",
            Duration.ZERO,
            oneSend(IMPATIENT),
            topic -> topic.relay.close(),
            "error");
    assertThat(seen.result()).isEqualTo("TimeoutException");
    assertThat(seen.data()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"down", "hang"})
  void heldRecordsKeepTheirOrderAndHoldUpNoOtherTopic(String fault) throws Exception {
    try (Topic topic = new Topic();
        Topic other = new Topic()) {
      var producer = warm(topic, IDEMPOTENT);
      topic.inject(fault, "command=send");
      List<String> values = IntStream.range(0, 12).mapToObj(Integer::toString).toList();
      List<String> answered = new CopyOnWriteArrayList<>();
      for (String value : values) {
        var unused =
            producer.send(
                topic.record(value),
                (sent, failure) -> answered.add(failure == null ? value : failure.toString()));
        producer.send(other.record(value)).get();
      }
      Future<?> flush = Topic.THREADS.submit(producer::flush);
      producer.send(other.record("last")).get();
      assertThat(answered).isEmpty();
      assertThat(flush).isNotDone();

      topic.endFaults();
      flush.get();
      assertThat(answered).isEqualTo(values);
      assertThat(topic.stats().sent()).isEqualTo(topic.stats().calls());
      assertThat(logOf(topic)).isEqualTo(values);
    }
  }

  @Test
  void underMixedFaultsTheLogHoldsExactlyTheAcknowledgedRecordsInOrder() throws Exception {
    try (Topic topic = new Topic()) {
      var producer =
          warm(topic, IDEMPOTENT, "batch.size=256", "retry.backoff.ms=5", "retry.backoff.max.ms=5");
      topic.inject("reset", "percent=10", "seed=1");
      topic.inject("delay=10ms", "jitter=10ms", "percent=20", "seed=2");
      List<Future<RecordMetadata>> sends =
          IntStream.range(0, 300).mapToObj(i -> producer.send(topic.record("" + i))).toList();
      for (Future<RecordMetadata> sent : sends) {
        sent.get();
      }
      assertThat(topic.hits()).isGreaterThan(50);
      assertThat(logOf(topic)).isEqualTo(IntStream.range(0, 300).mapToObj(i -> "" + i).toList());
    }
  }

  @Test
  void anErrorHitsOneRecordOfABatchWithTheNamedException() throws Exception {
    try (Topic topic = new Topic()) {
      var producer = topic.producer(IDEMPOTENT, "linger.ms=60000");
      topic.inject("error=" + RecordTooLargeException.class.getName(), "nth=2");
      List<Exception> told = new CopyOnWriteArrayList<>();
      var sends =
          Stream.of("a", "b", "c")
              .map(
                  value -> producer.send(topic.record(value), (sent, failure) -> told.add(failure)))
              .toList();
      producer.flush();

      assertThatThrownBy(sends.get(1)::get).hasCauseInstanceOf(RecordTooLargeException.class);
      assertThat(told)
          .hasSize(3)
          .filteredOn(Objects::nonNull)
          .singleElement()
          .isInstanceOf(RecordTooLargeException.class);
      assertThat(topic.stats())
          .extracting(TargetStats::calls, TargetStats::sent, TargetStats::injected)
          .containsExactly(3L, 2L, 1L);
      assertThat(topic.log()).containsExactly("a", "c");
    }
  }

  @Test
  void aTransactionWithAFailedSendCannotCommit() throws Exception {
    try (Topic topic = new Topic()) {
      var producer = topic.producer("transactional.id=" + topic.name);
      producer.initTransactions();
      topic.inject("error", "nth=2");
      producer.beginTransaction();
      producer.send(topic.record("aborted")).get();
      var unused = producer.send(topic.record("failed"));
      assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
      producer.abortTransaction();

      topic.inject("reset", "delay=300ms", "first=1");
      producer.beginTransaction();
      Future<RecordMetadata> sent = producer.send(topic.record("kept"));
      producer.commitTransaction();
      assertThat(sent).isDone();
      assertThat(topic.hits()).isEqualTo(2);
      Topic.eventually(() -> assertThat(topic.log()).containsExactly("kept"));
    }
  }

  @Test
  void closingWaitsForADelayAndForcingItFailsAHungSend() throws Exception {
    try (Topic topic = new Topic()) {
      var patient = warm(topic);
      var forced = warm(topic);
      topic.inject("delay=300ms");
      Future<RecordMetadata> delayed = patient.send(topic.record("a"));
      patient.close();
      assertThat(delayed.get(0, SECONDS).hasOffset()).isTrue();

      topic.inject("hang");
      Future<RecordMetadata> hung = forced.send(topic.record("b"));
      forced.close(Duration.ofMillis(300));
      assertThatThrownBy(hung::get).hasCauseInstanceOf(KafkaException.class);
    }
  }

  @Test
  void everySendIsCountedThoughItIsBatchedOrRejected() throws Exception {
    try (Topic topic = new Topic()) {
      var producer =
          topic.producer("linger.ms=60000", "batch.size=10000", "max.request.size=10000");
      IntStream.range(0, 500)
          .forEach(
              i -> {
                var unused = producer.send(topic.record("x".repeat(100)));
              });
      assertThat(producer.send(topic.record("x".repeat(20_000)))).isDone();
      producer.flush();
      assertThat(topic.stats().outcomes())
          .extracting(Outcomes::ok, Outcomes::failed)
          .containsExactly(500L, 1L);
    }
  }

  @Test
  void whatCannotWorkOnATopicIsRefusedByName() {
    Map.of(
            FaultSpec.on("kafka:x").status(503), "status 503 needs",
            FaultSpec.on("kafka:x").reset(true).command("poll"),
                "reset cannot work on a Kafka poll",
            FaultSpec.on("kafka:x").down(true).command("commit"),
                "down cannot work on a Kafka commit",
            FaultSpec.on("kafka:x").twice(true).command("send"),
                "twice cannot work on a Kafka send",
            FaultSpec.on("kafka:x").naturalError().command("get"), "choose send, poll or commit",
            FaultSpec.on("redis:x").twice(true), "twice needs a target that starts with kafka:")
        .forEach(
            (fault, why) ->
                assertThatThrownBy(() -> Topic.AGENT.addFault(fault.build()))
                    .hasMessageContaining(why));
    for (String guard : List.of("timeout", "circuitBreaker.openFor", "retry.backoff")) {
      assertThatThrownBy(
              () -> Topic.AGENT.set(new SettingsChange("kafka:x", Map.of(guard, "1s"), null, null)))
          .hasMessageContaining("cannot be set on kafka:x");
    }
  }
}
