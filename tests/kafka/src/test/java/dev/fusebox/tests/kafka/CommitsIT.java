package dev.fusebox.tests.kafka;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.tests.kafka.Comparison.Scenario;
import dev.fusebox.tests.kafka.Comparison.Seen;
import dev.fusebox.tests.kafka.Comparison.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults on a consumer's commits. */
class CommitsIT {
  private static final String PROTOCOLS = "dev.fusebox.tests.kafka.PollsIT#protocols";

  /** A way to commit, which returns once the commit's result is known. */
  @FunctionalInterface
  private interface Committing {
    void commit(KafkaConsumer<String, String> consumer) throws Exception;
  }

  private static KafkaConsumer<String, String> afterOneRecord(Topic topic, String... settings)
      throws Exception {
    topic.fill("a");
    var consumer = topic.consumer(settings);
    Topic.take(consumer, 1);
    return consumer;
  }

  private static Scenario scenario(Committing committing) {
    return (topic, trouble) -> {
      var consumer = afterOneRecord(topic);
      trouble.on(topic);
      return Seen.timing(
          () -> {
            committing.commit(consumer);
            return null;
          },
          () -> List.of("committed " + topic.committedBy(topic.name)));
    };
  }

  private static void commitAsync(KafkaConsumer<String, String> consumer) throws Exception {
    CompletableFuture<Optional<Exception>> result = new CompletableFuture<>();
    consumer.commitAsync((offsets, failure) -> result.complete(Optional.ofNullable(failure)));
    while (!result.isDone()) {
      Topic.poll(consumer);
    }
    if (result.get().isPresent()) {
      throw result.get().get();
    }
  }

  private static Step slow(int seconds) {
    return topic -> topic.relay.delay(ApiKeys.OFFSET_COMMIT, ofSeconds(seconds));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDelayHoldsTheAnswerToACommitThatIsMade(boolean blocking) throws Exception {
    Scenario scenario = scenario(blocking ? KafkaConsumer::commitSync : CommitsIT::commitAsync);
    Seen seen =
        Comparison.of(
            "commit, delay, blocking " + blocking,
            ofSeconds(1),
            scenario,
            slow(1),
            "delay=1s",
            "command=commit");
    assertThat(seen.result()).isEqualTo("ok");
    assertThat(seen.data()).containsExactly("committed 1");
  }

  @Test
  void aDelayBeyondTheTimeoutThrowsThoughTheCommitIsMade() throws Exception {
    Scenario scenario = scenario(consumer -> consumer.commitSync(ofSeconds(3)));
    Seen seen =
        Comparison.of(
            "commit, delay beyond the timeout",
            ofSeconds(3),
            scenario,
            slow(5),
            "delay=5s",
            "command=commit");
    assertThat(seen.result()).isEqualTo("TimeoutException");
    assertThat(seen.data()).containsExactly("committed 1");
  }

  @ParameterizedTest
  @CsvSource({
    "error, true, 0, TimeoutException",
    "down, true, 1, TimeoutException",
    "error, false, 0, RetriableCommitFailedException"
  })
  void aFailedCommitIsAStoppedBrokers(String fault, boolean blocking, int seconds, String result)
      throws Exception {
    Scenario scenario =
        scenario(blocking ? consumer -> consumer.commitSync(ofSeconds(1)) : CommitsIT::commitAsync);
    Seen seen =
        Comparison.of(
            "commit, " + fault + ", blocking " + blocking,
            ofSeconds(seconds),
            scenario,
            topic -> topic.relay.close(),
            fault);
    assertThat(seen.result()).isEqualTo(result);
    assertThat(seen.data()).containsExactly("committed 0");
  }

  @ParameterizedTest
  @MethodSource(PROTOCOLS)
  void anotherTopicsOffsetIsStillCommitted(String protocol) throws Exception {
    try (Topic topic = new Topic();
        Topic other = new Topic()) {
      topic.fill("a");
      other.fill("b");
      var consumer = topic.consumer(protocol);
      consumer.subscribe(List.of(topic.name, other.name));
      Topic.take(consumer, 2);
      topic.inject("error=" + CommitFailedException.class.getName(), "command=commit");

      assertThatThrownBy(consumer::commitSync).isInstanceOf(CommitFailedException.class);
      assertThatThrownBy(() -> commitAsync(consumer)).isInstanceOf(CommitFailedException.class);
      assertThat(topic.committedBy(topic.name)).isZero();
      assertThat(other.committedBy(topic.name)).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @MethodSource(PROTOCOLS)
  void anAutomaticCommitLeavesAFailingTopicOutUntilTheFaultEnds(String protocol) throws Exception {
    try (Topic topic = new Topic()) {
      topic.inject("error", "command=commit");
      var consumer =
          afterOneRecord(topic, protocol, "enable.auto.commit=true", "auto.commit.interval.ms=10");
      for (long before = topic.hits(); topic.hits() < before + 3; ) {
        Topic.poll(consumer);
      }
      assertThat(topic.committedBy(topic.name)).isZero();

      topic.endFaults();
      while (topic.committedBy(topic.name) == 0) {
        Topic.poll(consumer);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(PROTOCOLS)
  void aWakeupEndsAHungCommitAndHungCallbacksRunInOrderByTheClose(String protocol)
      throws Exception {
    try (Topic topic = new Topic()) {
      var consumer = afterOneRecord(topic, protocol);
      topic.inject("hang", "first=2", "command=commit");
      Future<?> waking =
          Topic.THREADS.submit(
              () -> {
                Topic.eventually(() -> assertThat(topic.committedBy(topic.name)).isEqualTo(1));
                consumer.wakeup();
              });
      assertThatThrownBy(consumer::commitSync).isInstanceOf(WakeupException.class);
      waking.get();

      List<String> told = new ArrayList<>();
      consumer.commitAsync((offsets, failure) -> told.add("hung"));
      consumer.commitAsync((offsets, failure) -> told.add("behind it"));
      for (int i = 0; i < 5; i++) {
        Topic.poll(consumer);
      }
      assertThat(told).isEmpty();
      consumer.close();
      assertThat(told).containsExactly("hung", "behind it");
    }
  }
}
