package dev.fusebox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Limits how many calls of a method run at once, so that a slow dependency cannot take every
 * thread. A call that finds no slot gets a {@link BulkheadFullException}.
 *
 * <p>The slot follows the work: a body that has timed out but still runs still holds it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Bulkhead {
  /** How many calls may run at once. */
  int value();

  /**
   * Whether the size follows the measured latency, with {@link #value} as its ceiling. It shrinks
   * when calls begin to queue, and grows when they do not. It cannot go with {@link #per}.
   */
  boolean adaptive() default false;

  /** How long a call may wait for a slot. With {@link #queue} alone, it may wait for any time. */
  String maxWait() default "0";

  /** Which thread runs the body. */
  Isolation isolation() default Isolation.SEMAPHORE;

  /**
   * How many calls may wait for a slot. With {@link #maxWait} alone, any number may; with neither,
   * a call is refused at once.
   */
  int queue() default 0;

  /** The name of a {@link Key} parameter. Each of its values then has slots of its own. */
  String per() default "";

  /** Bulkheads with the same name draw on the same slots. */
  String name() default "";

  /** Where a guarded body runs. */
  enum Isolation {
    /** On the caller's thread. */
    SEMAPHORE,
    /**
     * On a thread of the agent, so that a {@link Timeout} frees the caller whatever the body does.
     * The caller's logging, tracing and security context follow, as does whatever is registered
     * with Micrometer's context propagation. Other thread-locals and transactions do not. The
     * method must not be {@code synchronized}.
     */
    THREAD_POOL
  }
}
