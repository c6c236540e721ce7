package dev.fusebox.bench;

import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The body that every contender guards, and the input that keeps it from being folded away. */
@State(Scope.Thread)
public class Work {
  /** A rate that no benchmark reaches, so that every limiter admits. */
  static final int PER_SECOND = 1_000_000_000;

  static final String RATE = PER_SECOND + "/s";
  static final int SLOTS = 1_000;
  static final long FALLBACK = -1;

  /** The least that any library which times a call could take. */
  static final String FLOOR = "No guards, and two clock reads";

  private long input;

  static long body(long input) {
    return input * 31 + 7;
  }

  /** Thrown where a peer refused, so that the benchmark fails rather than time the wrong path. */
  static IllegalStateException unexpected(Throwable cause) {
    return new IllegalStateException("a guard that should admit every call did not", cause);
  }

  long next() {
    return input++;
  }
}
