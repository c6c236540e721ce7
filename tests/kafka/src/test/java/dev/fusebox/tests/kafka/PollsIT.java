package dev.fusebox.tests.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.control.Wire;
import dev.fusebox.tests.kafka.Comparison.Scenario;
import dev.fusebox.tests.kafka.Comparison.Seen;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults on the records that a consumer is given. */
class PollsIT {
  /**
   * The group protocols. The second is ready for use since 4.0, which also added {@code
   * nextOffsets}.
   */
  static Stream<String> protocols() {
    boolean both =
        Stream.of(ConsumerRecords.class.getMethods())
            .anyMatch(method -> method.getName().equals("nextOffsets"));
    return (both ? Stream.of("classic", "consumer") : Stream.of("classic"))
        .map(name -> "group.protocol=" + name);
  }

  @Test
  void aDelayMakesRecordsLateAndAShortPollEmpty() throws Exception {
    Scenario scenario =
        (topic, trouble) -> {
          var consumer = topic.consumer();
          topic.fill("warm");
          Topic.take(consumer, 1);
          trouble.on(topic);
          List<String> got = new ArrayList<>();
          return Seen.timing(
              () -> {
                topic.fill("late");
                assertThat(consumer.poll(Duration.ZERO)).isEmpty();
                return got.addAll(Topic.take(consumer, 1));
              },
              () -> got);
        };
    Seen seen =
        Comparison.of(
            "poll, delay",
            ofSeconds(2),
            scenario,
            topic -> topic.relay.misbehave(ApiKeys.FETCH, PollsIT::holdRecords),
            "delay=2s",
            "command=poll");
    assertThat(seen.result()).isEqualTo("ok");
    assertThat(seen.data()).containsExactly("late");
  }

  /** An empty fetch is left alone, or the next, which has the record, would wait behind it. */
  private static boolean holdRecords(byte[] reply) throws InterruptedException {
    Thread.sleep(BrokerRelay.indexOf(reply, "late".getBytes(UTF_8)) >= 0 ? 2_000 : 0);
    return true;
  }

  @Test
  void anErrorComesFromPollAndLeavesThePositionAsACorruptFetchDoes() throws Exception {
    Scenario scenario =
        (topic, trouble) -> {
          topic.fill("intact");
          var consumer = topic.consumer();
          trouble.on(topic);
          return Seen.timing(
              () -> Topic.take(consumer, 1),
              () -> List.of("position " + consumer.position(topic.partition)));
        };
    Seen seen =
        Comparison.of(
            "poll, error",
            Duration.ZERO,
            scenario,
            topic -> topic.relay.misbehave(ApiKeys.FETCH, PollsIT::corrupt),
            "error",
            "command=poll");
    assertThat(seen.result()).isEqualTo("KafkaException");
    assertThat(seen.data()).containsExactly("position 0");
  }

  private static boolean corrupt(byte[] reply) {
    int at = BrokerRelay.indexOf(reply, "intact".getBytes(UTF_8));
    if (at >= 0) {
      reply[at] = '?';
    }
    return true;
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void errorsLoseNoRecordAndRepeatNone(String protocol) throws Exception {
    try (Topic topic = new Topic()) {
      String[] values = IntStream.range(0, 40).mapToObj(Integer::toString).toArray(String[]::new);
      topic.fill(values);
      topic.inject("error", "percent=20", "seed=1", "command=poll");
      topic.inject("delay=20ms", "percent=20", "seed=2", "command=poll");
      var consumer = topic.consumer(protocol, "max.poll.records=7");
      List<String> got = new ArrayList<>();
      int errors = 0;
      while (got.size() < values.length) {
        try {
          got.addAll(Topic.poll(consumer));
        } catch (KafkaException injected) {
          assertThat(consumer.position(topic.partition)).isEqualTo(got.size());
          errors++;
        }
      }
      assertThat(got).containsExactly(values);
      assertThat(errors).isPositive().isEqualTo((int) topic.stats().outcomes().failed());
    }
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void anAutomaticCommitNeverPassesAWithheldRecord(String protocol) throws Exception {
    try (Topic topic = new Topic()) {
      topic.fill("a", "b", "c");
      topic.inject("hang", "nth=2", "command=poll");
      var consumer =
          topic.consumer(protocol, "enable.auto.commit=true", "auto.commit.interval.ms=10");
      assertThat(Topic.take(consumer, 1)).containsExactly("a");
      while (topic.committedBy(topic.name) == 0) {
        assertThat(Topic.poll(consumer)).isEmpty();
      }
      assertThat(consumer.paused()).isEmpty();
      consumer.close();

      assertThat(topic.committedBy(topic.name)).isEqualTo(1);
      assertThat(Topic.take(topic.consumer(protocol), 2)).containsExactly("b", "c");
    }
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void twiceGivesEachRecordAgainInOrder(String protocol) throws Exception {
    try (Topic topic = new Topic()) {
      topic.inject("twice", "first=2");
      topic.fill("a", "b", "c");
      var consumer = topic.consumer(protocol);
      assertThat(Topic.take(consumer, 5)).containsExactly("a", "a", "b", "b", "c");
      consumer.commitSync();
      assertThat(topic.committedBy(topic.name)).isEqualTo(3);
      assertThat(topic.log()).containsExactly("a", "b", "c");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hang", "error", "down"})
  void anotherTopicOfTheSameConsumerFlows(String fault) throws Exception {
    try (Topic topic = new Topic();
        Topic other = new Topic()) {
      topic.fill("held");
      topic.inject(fault);
      var consumer = topic.consumer();
      consumer.subscribe(List.of(topic.name, other.name));
      List<String> got = new ArrayList<>();
      while (topic.hits() == 0) {
        var unused = catchThrowable(() -> got.addAll(Topic.poll(consumer)));
      }
      other.fill("x", "y");
      while (got.size() < 2) {
        var unused = catchThrowable(() -> got.addAll(Topic.poll(consumer)));
      }
      topic.endFaults();
      while (got.size() < 3) {
        var unused = catchThrowable(() -> got.addAll(Topic.poll(consumer)));
      }
      assertThat(got).containsExactly("x", "y", "held");
    }
  }

  @Test
  void theApplicationsOwnSeekPauseAndWakeupWin() throws Exception {
    try (Topic topic = new Topic()) {
      topic.fill("a", "b");
      topic.inject("hang", "first=1", "command=poll");
      var consumer = topic.consumer();
      while (topic.hits() == 0) {
        assertThat(Topic.poll(consumer)).isEmpty();
      }
      Topic.THREADS.execute(consumer::wakeup);
      assertThatThrownBy(() -> consumer.poll(Duration.ofMillis(Long.MAX_VALUE)))
          .isInstanceOf(WakeupException.class);

      consumer.pause(List.of(topic.partition));
      topic.endFaults();
      assertThat(Topic.poll(consumer)).isEmpty();
      assertThat(consumer.paused()).containsExactly(topic.partition);

      consumer.seek(topic.partition, 1);
      consumer.resume(List.of(topic.partition));
      assertThat(Topic.take(consumer, 1)).containsExactly("b");
    }
  }

  @Test
  void aFaultThatIsHeldToAHeaderHitsOnlyRecordsWithIt() throws Exception {
    try (Topic topic = new Topic()) {
      topic.fill("a");
      ProducerRecord<String, String> marked = topic.record("b");
      marked.headers().add("X-Tester", "ada".getBytes(UTF_8));
      topic.producer().send(marked).get();
      topic.inject("twice", "whenHeader=X-Tester=ada");
      assertThat(Topic.take(topic.consumer(), 3)).containsExactly("a", "b", "b");
    }
  }

  @Test
  void theWiringShowsWhatHandlingARecordCalls() throws Exception {
    try (Topic topic = new Topic();
        Topic onward = new Topic();
        Topic unrelated = new Topic()) {
      // More than the 100 of a topic's first records that are sampled.
      topic.fill(IntStream.range(0, 150).mapToObj(Integer::toString).toArray(String[]::new));
      var producer = topic.producer("linger.ms=0");
      var consumer = topic.consumer();
      for (int handled = 0; handled < 150; ) {
        for (ConsumerRecord<String, String> record : consumer.poll(ofSeconds(1))) {
          producer.send(onward.record(record.value())).get();
          Topic.THREADS.submit(() -> producer.send(onward.record(record.value())).get()).get();
          handled++;
        }
        consumer.commitSync();
        producer.send(unrelated.record("tick")).get();
      }
      assertThat(topic.stats().wires())
          .filteredOn(wire -> wire.source() == Wire.Source.REQUEST)
          .containsExactly(new Wire(onward.target, Wire.Source.REQUEST, 300, 150));
    }
  }
}
