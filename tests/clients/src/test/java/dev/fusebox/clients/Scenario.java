package dev.fusebox.clients;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The circumstances of one comparison between a fault and the real thing. */
public record Scenario(Trouble trouble, Connection connection, boolean tls) {
  /** How long a client or a pool waits for a server that is stopped. */
  public static final Duration OUTAGE_WAIT = Duration.ofSeconds(1);

  public enum Connection {
    COLD,
    WARM,
    /** Unused for so long that pools check it before they lend it. */
    IDLE
  }

  public static List<Scenario> all() {
    List<Scenario> all = new ArrayList<>();
    for (Connection connection : Connection.values()) {
      for (Trouble trouble : Trouble.values()) {
        all.add(new Scenario(trouble, connection, false));
        all.add(new Scenario(trouble, connection, true));
      }
    }
    return all;
  }

  /** The client's own timeout. */
  public Duration timeout() {
    return switch (trouble) {
      case TOO_SLOW -> Duration.ofMillis(500);
      case STOPPED -> OUTAGE_WAIT;
      default -> Duration.ofSeconds(20);
    };
  }

  @Override
  public String toString() {
    return trouble + ", " + connection + (tls ? ", TLS" : "");
  }
}
