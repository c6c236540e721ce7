package dev.fusebox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Limits how often a method runs. A call over the limit gets a {@link RateLimitedException}.
 *
 * <pre>
 * &#64;RateLimited("500/s")
 * &#64;RateLimited(value = "5/s", per = "user")
 * Order place(&#64;Key("user") String userId) { ... }
 * </pre>
 *
 * <p>Several limits on one method take their permits all or nothing.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@Repeatable(RateLimited.List.class)
public @interface RateLimited {
  /** The rate, such as {@code 100/s}, {@code 600/m}, {@code 5/10s} or {@code 0.5/s}. */
  String value();

  /** How permits are counted. */
  Algorithm algorithm() default Algorithm.TOKEN_BUCKET;

  /**
   * How many permits a bucket saves up; it starts full. Left unset, it is one period's permits and
   * at least 1, or 1 for the leaky bucket.
   */
  int burst() default -1;

  /**
   * How long a call may wait for its permit. Left unset, it is {@code 0}, which refuses at once;
   * for the leaky bucket it is one period, up to a second. Waiting does not count as slowness.
   */
  String maxWait() default "";

  /**
   * After idling for this long, the rate is a third of itself, and climbs back over the same time
   * while calls keep coming. Each key warms up by itself. A {@link #shared} limit cannot.
   */
  String warmUp() default "";

  /** The name of a {@link Key} parameter. Each of its values then has a limit of its own. */
  String per() default "";

  /**
   * How many keys have their own limit. Beyond that, older keys that have spent least are
   * forgotten.
   */
  int maxKeys() default 100_000;

  /** The permits that one call takes, unless the method has a {@link Cost} parameter. */
  int cost() default 1;

  /**
   * Whether all instances of the service share the limit, through the Redis that the agent's {@code
   * redis} option names. Without that option the limit applies to this instance alone.
   */
  boolean shared() default false;

  /** Limits with the same name draw on the same permits. */
  String name() default "";

  /** The ways to count permits. */
  enum Algorithm {
    /** Refills evenly, and lets saved-up permits through in a burst. Right for most uses. */
    TOKEN_BUCKET,
    /** Admits no more than the rate's permits in any span as long as its period. */
    SLIDING_WINDOW,
    /** Counts in consecutive periods, so twice the rate can pass around the edge of one. */
    FIXED_WINDOW,
    /** Spaces calls evenly by making them wait, for a dependency that cannot take bursts. */
    LEAKY_BUCKET
  }

  /** Holds several limits. The compiler writes it when {@link RateLimited} is repeated. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.METHOD, ElementType.TYPE})
  @interface List {
    /** The limits. */
    RateLimited[] value();
  }
}
