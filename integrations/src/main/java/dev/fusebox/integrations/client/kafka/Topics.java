package dev.fusebox.integrations.client.kafka;

import dev.fusebox.control.KafkaCommand;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetKind;
import dev.fusebox.core.fault.CallFacts;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.tester.MarkedRequest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Finds the target of a topic, and counts the calls that have no {@link ClientCall}. */
final class Topics {
  static final CallFacts SEND = CallFacts.kafka(KafkaCommand.SEND);
  static final CallFacts POLL = CallFacts.kafka(KafkaCommand.POLL);
  static final CallFacts COMMIT = CallFacts.kafka(KafkaCommand.COMMIT);

  private final Targets targets;

  /** Only targets that have a row, so the limit on rows bounds it. */
  private final Map<String, Target> known = new ConcurrentHashMap<>();

  Topics(Targets targets) {
    this.targets = targets;
  }

  Target of(String topic) {
    Target target = known.get(topic);
    if (target == null) {
      target = targets.client(TargetKind.KAFKA.prefix() + topic);
      if (target.hasRow()) {
        known.put(topic, target);
      }
    }
    return target;
  }

  /**
   * Counts a failure that came before anything was sent or delivered, and whose time is unknown.
   */
  static void failed(Target target, Throwable failure, long now) {
    target.ended(FailureCauses.of(failure, false), InboundRequest.current(), now);
    Meter meter = MarkedRequest.meter(MarkedRequest.current(), target.meter());
    meter.unsent();
    meter.untimed(outcome(failure));
  }

  static Outcome outcome(@Nullable Throwable failure) {
    if (failure == null) {
      return Outcome.OK;
    }
    return FailureCauses.isTimeout(failure) ? Outcome.TIMED_OUT : Outcome.FAILED;
  }

  /** The fault as it acts here. An outage lasts until it ends, whatever delay has hit beside it. */
  static Injection acting(Injection drawn) {
    return drawn.isDown() ? drawn.withDelay(0) : drawn;
  }

  /** The exception that a fault names, or the natural one. Kafka's clients throw no checked one. */
  static RuntimeException error(Injection fault, Supplier<Throwable> natural) {
    Throwable error = fault.error(Thread.currentThread().getContextClassLoader(), natural);
    return error instanceof RuntimeException unchecked ? unchecked : new KafkaException(error);
  }
}
