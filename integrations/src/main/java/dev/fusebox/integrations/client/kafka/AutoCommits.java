package dev.fusebox.integrations.client.kafka;

import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.hook.Exit;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.RetriableCommitFailedException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Leaves a failing topic's offsets out of the commits that a consumer makes by itself. The
 * application never hears of those, so a delay changes nothing, and only failures are counted.
 */
final class AutoCommits {
  /** Open while the consumer prepares such a commit, on whichever thread it does that. */
  private static final class Preparing extends Scope {}

  private final Topics topics;
  private final Timer timer;

  AutoCommits(Topics topics, Timer timer) {
    this.topics = topics;
    this.timer = timer;
  }

  Exit begin() {
    Preparing scope = new Preparing();
    scope.open();
    return Exit.closing(scope);
  }

  /** The consumer reads its positions into a new map. */
  @Nullable Exit readPositions() {
    if (!(Scope.innermost() instanceof Preparing)) {
      return null;
    }
    return (returned, thrown) -> {
      if (returned instanceof Map<?, ?> offsets) {
        Map<String, Boolean> failing = new HashMap<>();
        offsets
            .keySet()
            .removeIf(
                partition ->
                    failing.computeIfAbsent(((TopicPartition) partition).topic(), this::fails));
      }
      return null;
    };
  }

  private boolean fails(String topic) {
    Target target = topics.of(topic);
    Injection fault = target.hasFaults() ? target.inject(Topics.COMMIT) : null;
    if (fault == null || !fault.hasError()) {
      return false;
    }
    Topics.failed(
        target,
        Topics.error(fault, () -> new RetriableCommitFailedException(fault.message())),
        timer.nanoTime());
    return true;
  }
}
