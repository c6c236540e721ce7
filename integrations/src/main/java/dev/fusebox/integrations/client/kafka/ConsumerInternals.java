package dev.fusebox.integrations.client.kafka;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;

/** The private parts of a consumer that a fault needs. */
final class ConsumerInternals {
  /** Since 3.7 a consumer has a delegate, of a class for each group protocol. */
  private final Object consumer;

  private final Class<?> type;

  ConsumerInternals(KafkaConsumer<?, ?> facade) {
    boolean delegates = has(KafkaConsumer.class, "delegate");
    consumer = delegates ? read(KafkaConsumer.class, facade, "delegate") : facade;
    type = delegates ? consumer.getClass() : KafkaConsumer.class;
  }

  /** Its {@code default.api.timeout.ms}. */
  Duration defaultTimeout() {
    Object millis = read(type, consumer, "defaultApiTimeoutMs");
    return millis instanceof Duration length
        ? length
        : Duration.ofMillis(((Number) millis).longValue());
  }

  /** Takes a pending {@code wakeup()} and throws it, as the consumer's own waits do. */
  void throwIfWoken() {
    Object trigger = read(type, consumer, has(type, "wakeupTrigger") ? "wakeupTrigger" : "client");
    try {
      trigger.getClass().getMethod("maybeTriggerWakeup").invoke(trigger);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof WakeupException woken ? woken : unfit(e);
    } catch (ReflectiveOperationException e) {
      throw unfit(e);
    }
  }

  private static boolean has(Class<?> owner, String name) {
    for (Field field : owner.getDeclaredFields()) {
      if (field.getName().equals(name)) {
        return true;
      }
    }
    return false;
  }

  private static Object read(Class<?> owner, Object instance, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(instance);
    } catch (ReflectiveOperationException e) {
      throw unfit(e);
    }
  }

  private static IllegalStateException unfit(Exception cause) {
    return new IllegalStateException("this version of Kafka's consumer is not supported", cause);
  }
}
