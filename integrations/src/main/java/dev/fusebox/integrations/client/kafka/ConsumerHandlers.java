package dev.fusebox.integrations.client.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.time.Duration;
import java.util.Collection;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.jspecify.annotations.Nullable;

/**
 * The hooks on Kafka's consumer, which mostly use its public methods, and so serve both of its
 * group protocols.
 *
 * <p>Each record that a poll fetches draws a fault. One that is hit is withheld, with those behind
 * it in its partition, and the consumer is moved back to it before the poll returns ({@link
 * Withheld}). So no commit, automatic or not, passes a record that the application has not had.
 */
public final class ConsumerHandlers implements Handlers {
  private final Timer timer;
  private final Topics topics;
  private final RecordRequests requests;
  private final Commits commits;
  private final AutoCommits autoCommits;
  private final Attachments<Object, FaultyPolls> faulty = new Attachments<>();

  public ConsumerHandlers(ClientCalls calls, Targets targets) {
    this.timer = calls.timer();
    this.topics = new Topics(targets);
    this.requests = new RecordRequests(topics);
    this.commits = new Commits(calls, topics, requests);
    this.autoCommits = new AutoCommits(topics, timer);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "poll" -> (self, args) -> poll((KafkaConsumer<?, ?>) self, args[0]);
      case "commitSync" -> (self, args) -> commits.commitSync((KafkaConsumer<?, ?>) self, args);
      case "commitAsync" -> (self, args) -> commits.commitAsync((KafkaConsumer<?, ?>) self, args);
      case "autoCommit" -> (self, args) -> autoCommits.begin();
      case "positions" -> (self, args) -> autoCommits.readPositions();
      case "pause" -> (self, args) -> pause(self, (Collection<?>) args[0]);
      case "close" -> (self, args) -> close((KafkaConsumer<?, ?>) self);
      default -> (self, args) -> requests.follow(self);
    };
  }

  private @Nullable Exit poll(KafkaConsumer<?, ?> consumer, @Nullable Object given)
      throws ReflectiveOperationException {
    if (given == null || ConsumerCall.of(consumer) != null) {
      return null;
    }
    requests.finish();
    long timeout =
        given instanceof Duration length
            ? NANOSECONDS.convert(length)
            : MILLISECONDS.toNanos((Long) given);
    long start = timer.nanoTime();
    ConsumerCall call = ConsumerCall.begin(consumer, ConsumerCall.Kind.POLL);
    if (faulty.size() != 0 && faulty.get(consumer) != null) {
      return pollWithFaults(call, null, start, timeout);
    }
    return (returned, thrown) -> {
      if (returned instanceof ConsumerRecords<?, ?> records && hasFaults(records)) {
        return pollWithFaults(call, records, start, timeout);
      }
      call.end();
      if (returned instanceof ConsumerRecords<?, ?> records && !records.isEmpty()) {
        records
            .partitions()
            .forEach(
                partition ->
                    count(topics.of(partition.topic()), records.records(partition).size()));
        requests.delivered(records);
      } else if (thrown instanceof RecordDeserializationException unreadable) {
        Topics.failed(topics.of(unreadable.topicPartition().topic()), thrown, timer.nanoTime());
      }
      return null;
    };
  }

  private boolean hasFaults(ConsumerRecords<?, ?> records) {
    for (TopicPartition partition : records.partitions()) {
      if (topics.of(partition.topic()).hasFaults()) {
        return true;
      }
    }
    return false;
  }

  private Answer pollWithFaults(
      ConsumerCall call, @Nullable ConsumerRecords<?, ?> fetched, long start, long timeout)
      throws ReflectiveOperationException {
    FaultyPolls polls = faulty.attach(call.consumer, new FaultyPolls(topics, timer));
    try {
      ConsumerRecords<?, ?> records = polls.poll(call, fetched, start, timeout);
      if (!records.isEmpty()) {
        requests.delivered(records);
      }
      return Answer.returning(records);
    } catch (RuntimeException thrown) {
      return Answer.throwing(thrown);
    } finally {
      if (polls.isIdle()) {
        faulty.remove(call.consumer);
      }
      call.end();
    }
  }

  /** A delivery has no time of its own: a poll mostly waits for somebody to send. */
  static void count(Target target, int records) {
    for (int i = 0; i < records; i++) {
      target.meter().untimed(Outcome.OK);
    }
  }

  /** What a rebalance listener pauses must stay paused after the poll. */
  private static @Nullable Exit pause(Object consumer, @Nullable Collection<?> partitions) {
    ConsumerCall call = ConsumerCall.of(consumer);
    if (call != null && partitions != null && !call.paused.isEmpty()) {
      call.paused.removeAll(partitions);
    }
    return null;
  }

  private @Nullable Exit close(KafkaConsumer<?, ?> consumer) {
    commits.closing(consumer);
    requests.finish();
    faulty.remove(consumer);
    return null;
  }
}
