package dev.fusebox.edge;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The handler of {@code /owners/{id}} on every test server. */
public final class Owners {
  /** The id that a server answers with a 404. */
  public static final String MISSING = "404";

  /** The id whose handler throws. */
  static final String BROKEN = "500";

  /** The id that a server answers with a 503. */
  static final String UNAVAILABLE = "503";

  /** Ids whose handler blocks until it is interrupted, and then answers or throws. */
  static final String STUCK = "900";

  static final String STUCK_THEN_BROKEN = "901";
  static final String STUCK_THEN_MISSING = "904";

  /** How many times the handler has run. */
  static final AtomicInteger RUNS = new AtomicInteger();

  private Owners() {}

  public static String find(String id) {
    RUNS.incrementAndGet();
    while (id.startsWith("90") && !Thread.currentThread().isInterrupted()) {
      LockSupport.park();
    }
    if (id.equals(BROKEN) || id.equals(STUCK_THEN_BROKEN)) {
      throw new IllegalStateException("broken");
    }
    return "owner " + id;
  }

  public static int status(String id) {
    return switch (id) {
      case MISSING, STUCK_THEN_MISSING -> 404;
      case UNAVAILABLE -> 503;
      default -> 200;
    };
  }
}
