package dev.fusebox.edge;

import java.util.concurrent.atomic.AtomicInteger;

/** The handler of {@code /owners/{id}} on every test server. */
public final class Owners {
  /** The id that a server answers with a 404. */
  public static final String MISSING = "404";

  /** The id whose handler throws. */
  static final String BROKEN = "500";

  /** How many times the handler has run. */
  static final AtomicInteger RUNS = new AtomicInteger();

  private Owners() {}

  public static String find(String id) {
    RUNS.incrementAndGet();
    if (id.equals(BROKEN)) {
      throw new IllegalStateException("broken");
    }
    return "owner " + id;
  }

  public static int status(String id) {
    return id.equals(MISSING) ? 404 : 200;
  }
}
