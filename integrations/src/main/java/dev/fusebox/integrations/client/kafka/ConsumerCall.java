package dev.fusebox.integrations.client.kafka;

import dev.fusebox.core.scope.Scope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A hooked call of a consumer that this thread is in. The calls that it makes itself are not hit.
 */
final class ConsumerCall extends Scope {
  /** Which method was called. */
  enum Kind {
    POLL,
    COMMIT_SYNC,
    COMMIT_ASYNC
  }

  final KafkaConsumer<?, ?> consumer;
  final Kind kind;

  /** The partitions that the agent has paused for a moment, and must resume. */
  Set<TopicPartition> paused = Set.of();

  private final Deque<CommitCallback> notDue = new ArrayDeque<>(0);

  private ConsumerCall(KafkaConsumer<?, ?> consumer, Kind kind) {
    this.consumer = consumer;
    this.kind = kind;
  }

  static ConsumerCall begin(KafkaConsumer<?, ?> consumer, Kind kind) {
    ConsumerCall call = new ConsumerCall(consumer, kind);
    call.open();
    return call;
  }

  /** The innermost call, if it is one of this consumer's. */
  @SuppressWarnings("ReferenceEquality") // Identity is what is meant.
  static @Nullable ConsumerCall of(Object consumer) {
    ConsumerCall call = find(ConsumerCall.class);
    return call != null && call.consumer == consumer ? call : null;
  }

  /** Puts a callback off if it, or one before it, is not due. A blocking commit runs them all. */
  boolean putsOff(CommitCallback callback) {
    return kind != Kind.COMMIT_SYNC
        && (!notDue.isEmpty() || !callback.isDue())
        && notDue.add(callback);
  }

  /**
   * Hands the callbacks that were put off back to the consumer, as that of an empty commit. So its
   * next call offers them again, and they run even if the agent has left by then.
   */
  void end() {
    try {
      if (!notDue.isEmpty()) {
        consumer.commitAsync(
            Map.of(), (none, unused) -> List.copyOf(notDue).forEach(CommitCallback::offer));
      }
    } catch (RuntimeException failure) {
      // A poll may have records in hand, which an exception from here would lose.
      CommitCallback.log(failure);
      notDue.forEach(CommitCallback::runQuietly);
    } finally {
      close();
    }
  }
}
