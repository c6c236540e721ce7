package dev.fusebox.control;

import dev.fusebox.control.text.Names;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The three things that an application does with a Kafka topic, and the faults that each takes. */
public enum KafkaCommand {
  /** A producer sends a record. */
  SEND,
  /** A consumer is given a record. */
  POLL,
  /** A consumer commits its offsets. */
  COMMIT;

  /** Whether a fault of this kind can hit it. */
  public boolean takes(FaultKind kind) {
    if (kind instanceof FaultKind.Reset) {
      return this == SEND;
    }
    return !(kind instanceof FaultKind.Twice) || this == POLL;
  }

  /** Refuses a fault on a topic whose command, given in upper case, could never be hit. */
  static void check(FaultKind kind, @Nullable String command) {
    if (command == null) {
      return;
    }
    KafkaCommand named = parse(command);
    if (!named.takes(kind) || (kind instanceof FaultKind.Down && named != SEND)) {
      throw new IllegalArgumentException(
          String.join(", ", kind.fields().keySet())
              + " cannot work on a Kafka "
              + named.word()
              + "; give command "
              + (kind instanceof FaultKind.Twice ? POLL : SEND).word()
              + ", or leave it out");
    }
  }

  private static KafkaCommand parse(String command) {
    for (KafkaCommand known : values()) {
      if (known.name().equals(command)) {
        return known;
      }
    }
    throw new IllegalArgumentException(
        "command " + Names.quote(command) + " is not one of Kafka's; choose send, poll or commit");
  }

  private String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
