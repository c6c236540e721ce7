package dev.fusebox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives another answer when a method fails or is refused, after any retries.
 *
 * <pre>
 * &#64;Fallback("noPoints")
 * Points points(String userId) throws IOException { ... }
 *
 * private Points noPoints(String userId, Throwable cause) { ... }
 * </pre>
 *
 * <p>The fallback takes the method's parameters or none, then optionally the exception. Among
 * overloads, the one with the most specific exception type wins. If the fallback throws, the caller
 * gets that exception, with the original attached as suppressed.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Fallback {
  /** The fallback method's name. It may be left out if {@link #lastGood} is set. */
  String value() default "";

  /** A class that has the fallback as a static method. Unset, it is the method's own class. */
  Class<?> in() default void.class;

  /**
   * For how long the last good result, of the same object for equal arguments, may be served before
   * {@link #value} is tried. By default it answers only refusals, timeouts, and I/O, SQL and
   * injected errors, never a denied access. Since a result may depend on who is asking, the method
   * needs a {@link Key} parameter or {@link #sameForAll}. It keeps 1,000 results for each method.
   */
  String lastGood() default "";

  /** States that the result does not depend on who is asking, so {@link #lastGood} is safe. */
  boolean sameForAll() default false;

  /** The exceptions that are answered, subclasses included. An {@link Error} must be named. */
  Class<? extends Throwable>[] on() default Exception.class;

  /** The exceptions that reach the caller unanswered. It wins over {@link #on}. */
  Class<? extends Throwable>[] ignore() default {};
}
