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
 *
 * <p>If an argument can be used only once, as a stream or an iterator can, a call is answered only
 * if its body has not run.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface Fallback {
  /** The fallback method's name. It may be left out if {@link #lastGood} is set. */
  String value() default "";

  /** A class that has the fallback as a static method. Unset, it is the method's own class. */
  Class<?> in() default void.class;

  /**
   * For how long the last good result may be served before {@link #value} is tried. Since a result
   * may depend on who is asking, the method needs a {@link Key} parameter or {@link #sameForAll}.
   *
   * <p>Unless {@link #on} is set, it answers only an outage: a refusal, a timeout, an injected
   * error, an exception whose type or SQL state means a lost connection, or any exception after the
   * last dependency call lost its connection, timed out or answered 5xx. Any other failure, such as
   * a 403 or a plain {@code IOException}, is not answered, and drops the kept result.
   *
   * <p>Each caller gets its own copy of the result as it was returned, by the same object, for the
   * arguments as they were. What cannot be copied, such as a stream or a lazy entity, is never
   * served. A method keeps up to 1,000 results, and all methods together up to a sixteenth of the
   * heap.
   */
  String lastGood() default "";

  /** States that the result does not depend on who is asking, so {@link #lastGood} is safe. */
  boolean sameForAll() default false;

  /** The exceptions that are answered, subclasses included. An {@link Error} must be named. */
  Class<? extends Throwable>[] on() default Exception.class;

  /** The exceptions that reach the caller unanswered. It wins over {@link #on}. */
  Class<? extends Throwable>[] ignore() default {};
}
