package dev.fusebox.integrations.client.kafka;

import static java.util.Objects.requireNonNull;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCall;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/** One commit of a consumer's offsets, which is a call to each of their topics. */
final class Commit {
  private final KafkaConsumer<?, ?> consumer;
  private final Map<String, ClientCall> calls;
  private final Timer timer;
  private final long start;

  /** The topics whose offsets are not committed. */
  private final Set<String> failing = new HashSet<>();

  /** Null for the consumer's own positions, until they are needed. */
  private @Nullable Map<TopicPartition, OffsetAndMetadata> offsets;

  Commit(
      KafkaConsumer<?, ?> consumer,
      @Nullable Map<TopicPartition, OffsetAndMetadata> offsets,
      Map<String, ClientCall> calls,
      Timer timer) {
    this.consumer = consumer;
    this.offsets = offsets;
    this.calls = calls;
    this.timer = timer;
    this.start = timer.nanoTime();
    calls.forEach(
        (topic, call) -> {
          if (call.fails()) {
            failing.add(topic);
          }
        });
  }

  private Stream<Injection> faults() {
    return calls.values().stream()
        .map(ClientCall::injection)
        .filter(Objects::nonNull)
        .map(Topics::acting);
  }

  boolean isHit() {
    for (ClientCall call : calls.values()) {
      if (call.injection() != null) {
        return true;
      }
    }
    return false;
  }

  boolean fails() {
    return !failing.isEmpty();
  }

  long elapsed() {
    return timer.nanoTime() - start;
  }

  /** What is left of the longest delay, in nanoseconds. */
  long delayLeft() {
    long longest =
        isHit()
            ? faults()
                .filter(fault -> !fault.hasEnded())
                .mapToLong(Injection::delayNanos)
                .max()
                .orElse(0)
            : 0;
    return longest == 0 ? 0 : Math.max(0, longest - elapsed());
  }

  boolean isDown() {
    return faults().anyMatch(fault -> fault.isDown() && !fault.hasEnded());
  }

  /** Takes back the failure of the topics that were down and no longer are. False if none was. */
  boolean recover() {
    return failing.removeIf(
        topic -> {
          ClientCall call = requireNonNull(calls.get(topic));
          boolean wasDown = requireNonNull(call.injection()).isDown();
          if (wasDown) {
            call.sentAfterAll();
          }
          return wasDown;
        });
  }

  Map<TopicPartition, OffsetAndMetadata> offsets() {
    if (offsets == null) {
      offsets = new HashMap<>();
      for (TopicPartition partition : consumer.assignment()) {
        long position = Positions.of(consumer, partition);
        if (position >= 0) {
          offsets.put(partition, new OffsetAndMetadata(position));
        }
      }
    }
    return offsets;
  }

  /** The offsets that are really committed. */
  Map<TopicPartition, OffsetAndMetadata> spared() {
    Map<TopicPartition, OffsetAndMetadata> spared = new HashMap<>(offsets());
    spared.keySet().removeIf(partition -> failing.contains(partition.topic()));
    return spared;
  }

  /** What a blocking commit throws when the broker does not answer. */
  TimeoutException timeout() {
    return new TimeoutException(
        "The offsets were not committed in time: " + faults().findFirst().orElseThrow().message());
  }

  /**
   * Records the calls, and returns what the application is to be told.
   *
   * @param thrown how the part that was really committed ended
   */
  @Nullable Exception end(@Nullable Exception thrown, Supplier<Throwable> natural) {
    Exception failure = thrown;
    for (Map.Entry<String, ClientCall> each : calls.entrySet()) {
      ClientCall call = each.getValue();
      if (thrown instanceof WakeupException) {
        call.end(Outcome.CANCELLED);
      } else if (thrown == null && failing.contains(each.getKey())) {
        failure = Topics.error(requireNonNull(call.injection()), natural);
        call.end(failure);
      } else {
        call.end(thrown);
      }
    }
    return failure;
  }
}
