package dev.fusebox.integrations.client.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.clients.consumer.RetriableCommitFailedException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Records an asynchronous commit, and tells the application of it as its faults say. */
final class CommitCallback implements OffsetCommitCallback {
  /** Without it, a callback that commits again on failure would never let its poll return. */
  private static final long LEAST_FAILURE_NANOS = MILLISECONDS.toNanos(1);

  private final KafkaConsumer<?, ?> consumer;
  private final Commit commit;
  private final @Nullable OffsetCommitCallback application;
  private Map<TopicPartition, OffsetAndMetadata> offsets = Map.of();
  private @Nullable Exception thrown;

  CommitCallback(
      KafkaConsumer<?, ?> consumer, Commit commit, @Nullable OffsetCommitCallback application) {
    this.consumer = consumer;
    this.commit = commit;
    this.application = application;
  }

  @Override
  public void onComplete(
      Map<TopicPartition, OffsetAndMetadata> committed, @Nullable Exception failure) {
    offsets = commit.fails() ? commit.offsets() : committed;
    thrown = failure;
    offer();
  }

  boolean isDue() {
    return commit.delayLeft() == 0 && (!commit.fails() || commit.elapsed() >= LEAST_FAILURE_NANOS);
  }

  /** Runs it, unless the consumer's call in progress puts it off. */
  void offer() {
    ConsumerCall call = ConsumerCall.of(consumer);
    if (call == null || !call.putsOff(this)) {
      run();
    }
  }

  private void run() {
    Exception failure =
        commit.end(thrown, () -> new RetriableCommitFailedException(commit.timeout()));
    if (application != null) {
      application.onComplete(offsets, failure);
    } else if (failure != null) {
      log(failure);
    }
  }

  void runQuietly() {
    try {
      run();
    } catch (RuntimeException failure) {
      log(failure);
    }
  }

  /** Does what the consumer does for a commit that has no callback. */
  static void log(Exception failure) {
    LoggerFactory.getLogger(KafkaConsumer.class)
        .error("An asynchronous offset commit failed", failure);
  }
}
