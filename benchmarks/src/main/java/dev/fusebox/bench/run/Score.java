package dev.fusebox.bench.run;

/**
 * One benchmark's result.
 *
 * @param nanos the time of one core for each call, so that figures at any thread count compare
 * @param spread the standard deviation between iterations, as a share of the mean
 */
record Score(String method, String name, double nanos, double spread, double bytes) {
  static boolean isFusebox(String method) {
    return method.startsWith("fusebox");
  }

  /** Whether it is the same work, timed but unguarded, which is nobody's peer. */
  boolean isFloor() {
    return method.equals("floor");
  }

  boolean isFusebox() {
    return isFusebox(method);
  }
}
