package dev.fusebox.integrations.client.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import java.time.Duration;
import java.util.ConcurrentModificationException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Records a consumer's commits, and acts out their faults. Other topics' offsets are committed. */
final class Commits {
  private static final long POLL_NANOS = MILLISECONDS.toNanos(10);

  private final ClientCalls calls;
  private final Topics topics;
  private final RecordRequests requests;

  /** The consumers that may hold the callback of a commit that was hit. */
  private final Attachments<Object, Boolean> owingCallbacks = new Attachments<>();

  Commits(ClientCalls calls, Topics topics, RecordRequests requests) {
    this.calls = calls;
    this.topics = topics;
    this.requests = requests;
  }

  @Nullable Exit commitSync(KafkaConsumer<?, ?> consumer, Object[] args) {
    Commit commit = begin(consumer, args);
    if (commit == null) {
      return null;
    }
    Duration given = argument(args, Duration.class);
    Duration timeout =
        given != null || !commit.isHit() ? given : new ConsumerInternals(consumer).defaultTimeout();
    ConsumerCall call = ConsumerCall.begin(consumer, ConsumerCall.Kind.COMMIT_SYNC);
    if (!commit.fails()) {
      return (returned, thrown) ->
          end(call, commit, timeout, thrown instanceof Exception failed ? failed : null);
    }
    try {
      commitSpared(consumer, commit, requireNonNull(timeout));
    } catch (RuntimeException failed) {
      return end(call, commit, timeout, failed);
    }
    return requireNonNullElse(end(call, commit, timeout, null), Answer.returning(null));
  }

  /** Ends a blocking commit, once the consumer has done its part. Null if it succeeds. */
  private @Nullable Answer end(
      ConsumerCall call, Commit commit, @Nullable Duration timeout, @Nullable Exception thrown) {
    Exception failure = thrown;
    try (call) {
      if (thrown == null && commit.isHit()) {
        awaitFaults(call.consumer, commit, requireNonNull(timeout));
      }
    } catch (RuntimeException cutShort) {
      failure = cutShort;
    }
    failure = commit.end(failure, commit::timeout);
    return failure == null ? null : Answer.throwing(failure);
  }

  private static void commitSpared(KafkaConsumer<?, ?> consumer, Commit commit, Duration timeout) {
    Map<TopicPartition, OffsetAndMetadata> spared = commit.spared();
    if (!spared.isEmpty()) {
      consumer.commitSync(spared, timeout);
    }
  }

  /** Waits as the consumer would for a slow or stopped broker, and throws what would end that. */
  private void awaitFaults(KafkaConsumer<?, ?> consumer, Commit commit, Duration timeout) {
    long limit = NANOSECONDS.convert(timeout);
    ConsumerInternals internals = new ConsumerInternals(consumer);
    try {
      while (isHeld(commit) && commit.elapsed() < limit) {
        internals.throwIfWoken();
        NANOSECONDS.sleep(Math.min(POLL_NANOS, commit.isDown() ? POLL_NANOS : commit.delayLeft()));
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    if (isHeld(commit)) {
      throw commit.timeout();
    }
    if (commit.recover()) {
      commitSpared(consumer, commit, timeout.minusNanos(Math.min(limit, commit.elapsed())));
    }
  }

  private static boolean isHeld(Commit commit) {
    return commit.delayLeft() > 0 || commit.isDown();
  }

  @Nullable Exit commitAsync(KafkaConsumer<?, ?> consumer, Object[] args) {
    Commit commit = begin(consumer, args);
    if (commit == null) {
      return null;
    }
    CommitCallback callback =
        new CommitCallback(consumer, commit, argument(args, OffsetCommitCallback.class));
    if (commit.isHit()) {
      owingCallbacks.put(consumer, true);
    }
    ConsumerCall call = ConsumerCall.begin(consumer, ConsumerCall.Kind.COMMIT_ASYNC);
    try {
      if (commit.fails()) {
        consumer.commitAsync(commit.spared(), callback);
      } else if (args.length == 2) {
        consumer.commitAsync(commit.offsets(), callback);
      } else {
        consumer.commitAsync(callback);
      }
      return Answer.returning(null);
    } catch (RuntimeException thrown) {
      commit.end(thrown, commit::timeout);
      return Answer.throwing(thrown);
    } finally {
      call.end();
    }
  }

  /** A consumer that closes runs only the callbacks of commits in flight. A commit runs all. */
  void closing(KafkaConsumer<?, ?> consumer) {
    if (owingCallbacks.remove(consumer) != null) {
      try {
        consumer.commitSync(Map.of(), Duration.ZERO);
      } catch (KafkaException | ConcurrentModificationException leftToTheClose) {
        // It had a wakeup or an interrupt pending, or is in another thread's use.
      }
    }
  }

  /**
   * Null for a call that is part of another commit, that is empty, or that the consumer refuses.
   */
  private @Nullable Commit begin(KafkaConsumer<?, ?> consumer, Object[] args) {
    ConsumerCall outer = ConsumerCall.of(consumer);
    if (outer != null && outer.kind != ConsumerCall.Kind.POLL) {
      return null;
    }
    @SuppressWarnings("unchecked") // No other map is among a commit's arguments.
    Map<TopicPartition, OffsetAndMetadata> offsets = argument(args, Map.class);
    Set<TopicPartition> partitions;
    try {
      partitions = offsets == null ? consumer.assignment() : offsets.keySet();
    } catch (RuntimeException closedOrInAnotherThreadsUse) {
      return null;
    }
    Map<String, ClientCall> begun = new LinkedHashMap<>();
    try (Scope unused = requests.committing()) {
      for (TopicPartition partition : partitions) {
        begun.computeIfAbsent(
            partition.topic(), topic -> calls.begin(topics.of(topic), Topics.COMMIT));
      }
    }
    return begun.isEmpty() ? null : new Commit(consumer, offsets, begun, calls.timer());
  }

  private static <T> @Nullable T argument(Object[] args, Class<T> type) {
    for (Object argument : args) {
      if (type.isInstance(argument)) {
        return type.cast(argument);
      }
    }
    return null;
  }
}
