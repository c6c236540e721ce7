package dev.fusebox.clients;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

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
        if (!trouble.breaksBody()) {
          all.add(new Scenario(trouble, connection, false));
          all.add(new Scenario(trouble, connection, true));
        }
      }
    }
    return all;
  }

  /** Those that only HTTP has. By the time of a body, a connection's past no longer matters. */
  public static List<Scenario> ofBodies() {
    return Stream.of(Trouble.values())
        .filter(Trouble::breaksBody)
        .flatMap(
            trouble ->
                Stream.of(false, true).map(tls -> new Scenario(trouble, Connection.WARM, tls)))
        .toList();
  }

  /** The client's own timeout. */
  public Duration timeout() {
    return switch (trouble) {
      case TOO_SLOW, DRIPPING, DRIPPING_CHUNKS -> Duration.ofMillis(500);
      case STOPPED -> OUTAGE_WAIT;
      default -> Duration.ofSeconds(20);
    };
  }

  @Override
  public String toString() {
    return trouble + ", " + connection + (tls ? ", TLS" : "");
  }
}
