package dev.fusebox.clients;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import java.time.Duration;

/** A way in which a server really misbehaves, and the fault that stands for it. */
public enum Trouble {
  /** It answers late, but within the client's timeout. */
  SLOW(Duration.ofMillis(400)),
  /** It answers long after the client's timeout. */
  TOO_SLOW(Duration.ofSeconds(3)),
  /** It has closed its connections and its port. */
  DOWN(Duration.ZERO),
  /** The same, beside the fault that also acts on pools and connections. */
  STOPPED(Duration.ZERO),
  /** It answers with an error status and {@link #BODY}. */
  STATUS(Duration.ZERO),
  /** It takes the request and resets the connection. */
  RESET(Duration.ZERO),
  /** It sends half of a body whose length it has given, and ends the connection or stream. */
  TRUNCATED(Duration.ZERO),
  /** The same, for a body of no stated length. */
  TRUNCATED_CHUNKS(Duration.ZERO),
  /** It sends a body a byte at a time, which takes longer than the client's timeout. */
  DRIPPING(Duration.ofMillis(700)),
  /** The same, for a body of no stated length. */
  DRIPPING_CHUNKS(Duration.ofMillis(700));

  public static final String BODY = "out of order";

  public final Duration delay;

  Trouble(Duration delay) {
    this.delay = delay;
  }

  /** Whether it is about the body of an HTTP reply. */
  public boolean breaksBody() {
    return compareTo(TRUNCATED) >= 0;
  }

  public boolean isChunked() {
    return this == TRUNCATED_CHUNKS || this == DRIPPING_CHUNKS;
  }

  /** What the server itself does. */
  public Trouble real() {
    return this == STOPPED ? DOWN : this;
  }

  public FaultBuilder fault(String target, int status) {
    FaultBuilder fault = FaultSpec.on(target);
    return switch (this) {
      case SLOW, TOO_SLOW -> fault.delay(delay);
      case DOWN -> fault.naturalError();
      case STOPPED -> fault.down(true);
      case STATUS -> fault.status(status).body(BODY);
      case RESET -> fault.reset(true);
      case TRUNCATED, TRUNCATED_CHUNKS -> fault.truncate(true);
      case DRIPPING, DRIPPING_CHUNKS -> fault.drip(delay);
    };
  }
}
