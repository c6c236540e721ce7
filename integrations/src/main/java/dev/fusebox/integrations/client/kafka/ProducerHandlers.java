package dev.fusebox.integrations.client.kafka;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.apache.kafka.clients.producer.internals.ProducerMetadata;
import org.apache.kafka.clients.producer.internals.Sender;
import org.jspecify.annotations.Nullable;

/**
 * The hooks on Kafka's producer.
 *
 * <p>A record draws its fault as it joins a batch, and a batch holds only records whose faults are
 * alike ({@link Batches}). The fault then acts on that batch where a broker's trouble would ({@link
 * SenderLoop}): it expires unsent, or stays in its queue, or its reply is held or lost. So retries,
 * timeouts, idempotence, transactions, {@code flush} and {@code close} are the producer's own.
 */
public final class ProducerHandlers implements Handlers {
  private static final Answer YES = Answer.returning(true);

  private final Timer timer;
  private final Targets targets;
  private final Topics topics;
  private final TestersSends testers = new TestersSends();
  private final Batches batches;
  private final MetadataWaits metadata;

  public ProducerHandlers(ClientCalls calls, Targets targets) throws IllegalAccessException {
    ProducerInternals.link();
    this.timer = calls.timer();
    this.targets = targets;
    this.topics = new Topics(targets);
    this.batches = new Batches(calls, targets, topics, testers);
    this.metadata = new MetadataWaits(topics, targets.downFaults());
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "append" -> (self, args) -> batches.append((ProducerBatch) self, args);
      case "loop" -> (self, args) -> loop((Sender) self);
      case "drain" -> (self, args) -> drain((ProducerBatch) args[0]);
      case "expire" -> (self, args) -> expire((ProducerBatch) self);
      case "reply" -> (self, args) -> reply(args);
      case "done" -> (self, args) -> done((ProducerBatch) self, args);
      case "lookUp" -> (self, args) -> metadata.lookUp((String) args[0]);
      case "awaitLookUp" -> (self, args) -> metadata.await((ProducerMetadata) self, args);
      case "rejected" ->
          (self, args) -> rejected((ProducerRecord<?, ?>) args[0], (Exception) args[2]);
      case "flush" -> (self, args) -> testers.flush();
      case "begin" -> (self, args) -> testers.beginTransaction();
      default -> (self, args) -> testers.endTransaction(role.equals("abort"));
    };
  }

  private @Nullable Exit loop(Sender sender) {
    if (!batches.anyHit() || Scope.find(SenderLoop.class) != null) {
      return null;
    }
    SenderLoop loop = new SenderLoop(sender, timer);
    loop.open();
    return (returned, thrown) -> {
      try (loop) {
        Throwable failure = loop.finish();
        return failure == null ? null : Answer.throwing(failure);
      }
    };
  }

  private @Nullable Exit drain(ProducerBatch batch) {
    if (!batches.anyHit()) {
      return null;
    }
    Batch state = batches.ifHit(batch);
    SenderLoop loop = Scope.find(SenderLoop.class);
    if (loop != null) {
      return loop.drain(batch, state);
    }
    // This turn began before the fault hit, so the batch waits for the next.
    return state == null ? null : YES;
  }

  private @Nullable Exit expire(ProducerBatch batch) {
    BatchFault fault = faultOf(batch);
    return fault != null && fault.expiring ? YES : null;
  }

  private @Nullable Exit reply(Object[] args) {
    SenderLoop loop = Scope.find(SenderLoop.class);
    return loop == null ? null : loop.reply(args, batches.ifHit((ProducerBatch) args[0]));
  }

  /** The batch is about to complete its futures and run its callbacks. */
  private @Nullable Exit done(ProducerBatch batch, Object[] args) {
    BatchFault fault = faultOf(batch);
    if (fault == null) {
      return null;
    }
    SenderLoop loop = Scope.find(SenderLoop.class);
    Answer held = loop == null ? null : loop.holdCallbacks(batch, args, fault);
    if (held != null) {
      return held;
    }
    fault.cancelWait();
    @SuppressWarnings("unchecked") // It gives each record's exception, and is null for a success.
    var failures = (Function<Integer, RuntimeException>) args[2];
    if (fault.expiring && failures != null) {
      failWith(args, Topics.error(fault.injection, () -> failures.apply(0)));
    }
    return null;
  }

  /** Changes the arguments of {@code completeFutureAndFireCallbacks} to those of a failure. */
  static void failWith(Object[] args, RuntimeException failure) {
    args[0] = -1L;
    args[1] = -1L;
    args[2] = (Function<Integer, RuntimeException>) unused -> failure;
  }

  private @Nullable BatchFault faultOf(ProducerBatch batch) {
    Batch state = batches.ifHit(batch);
    return state == null ? null : state.fault;
  }

  /** A send has failed before it reached a batch. */
  private @Nullable Exit rejected(@Nullable ProducerRecord<?, ?> record, Exception failure) {
    if (!batches.failTurnedAway(failure) && record != null) {
      Target target = topics.of(record.topic());
      targets.noteCall(target);
      Topics.failed(target, failure, timer.nanoTime());
    }
    return null;
  }
}
