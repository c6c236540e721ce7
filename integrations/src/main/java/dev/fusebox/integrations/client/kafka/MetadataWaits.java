package dev.fusebox.integrations.client.kafka;

import dev.fusebox.core.fault.DownFaults;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import org.apache.kafka.clients.producer.internals.ProducerMetadata;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Timer;
import org.jspecify.annotations.Nullable;

/**
 * Holds a send to a topic that is down, if its producer has yet to look the topic up. With a
 * stopped broker that look-up blocks the caller for {@code max.block.ms}.
 */
final class MetadataWaits {
  private static final long POLL_MILLIS = 20;

  private final Topics topics;
  private final DownFaults down;
  private final Attachments<Thread, Target> lookingUp = new Attachments<>();

  MetadataWaits(Topics topics, DownFaults down) {
    this.topics = topics;
    this.down = down;
  }

  @Nullable Exit lookUp(String topic) {
    if (down.any()) {
      lookingUp.put(Thread.currentThread(), topics.of(topic));
    }
    return null;
  }

  /** Runs under the metadata's monitor, which it frees while it waits, as the body would. */
  @Nullable Exit await(ProducerMetadata metadata, Object[] args) {
    Target target = lookingUp.size() == 0 ? null : lookingUp.remove(Thread.currentThread());
    if (target == null || !down.covers(target)) {
      return null;
    }
    // The time that is left was a number in old versions.
    Timer left = args[1] instanceof Long millis ? Time.SYSTEM.timer(millis) : (Timer) args[1];
    try {
      while (down.covers(target) && !metadata.isClosed()) {
        if (left.isExpired()) {
          var unusedHit = target.inject(Topics.SEND);
          return Answer.throwing(new TimeoutException());
        }
        metadata.wait(Math.min(POLL_MILLIS, left.remainingMs()));
        left.update();
      }
    } catch (InterruptedException e) {
      return Answer.throwing(e);
    }
    args[1] = args[1] instanceof Long ? (Object) left.remainingMs() : left;
    return null;
  }
}
