package dev.fusebox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says who is refused first, with a {@link ShedException}, by a limiter or bulkhead that methods
 * share by name, and when an operator sheds traffic. A parameter of type {@link Level} sets the
 * priority of each call instead.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Priority {
  /** The priority of the method's calls. */
  Level value() default Level.NORMAL;

  /** Priorities, lowest first. */
  enum Level {
    /** Shed when less than half of the limiter or bulkhead is free. */
    LOW,
    /** Shed when less than a tenth is free, where a critical caller uses the same guard. */
    NORMAL,
    /** May use all of it. */
    CRITICAL
  }
}
