package dev.fusebox.bench.run;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What each Fusebox benchmark of a {@link Comparison} aims for. */
@Retention(RetentionPolicy.RUNTIME)
@Target({})
public @interface Goal {
  Aim aim();

  double times() default 1;

  /** The benchmark method to beat; the fastest peer if empty. */
  String peer() default "";

  /** The thread counts that it applies to; all if empty. */
  int[] threads() default {};

  /** The kinds of goal. */
  enum Aim {
    /** At least so many times as fast as the peer. */
    FASTER,
    /** The same, or within 1.4 times two clock reads where those leave no room for it. */
    FASTER_OR_NEAR_FLOOR,
    /** Adds at least so many times less than the peer to the benchmark named {@code floor}. */
    ADDS_LESS,
    /** Within so many times two clock reads. */
    NEAR_FLOOR,
    NO_ALLOCATION
  }
}
