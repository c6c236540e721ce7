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
  RESET(Duration.ZERO);

  public static final String BODY = "out of order";

  public final Duration delay;

  Trouble(Duration delay) {
    this.delay = delay;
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
    };
  }
}
