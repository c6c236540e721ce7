package dev.fusebox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Stops calling a method that keeps failing, or keeps being slow. While the breaker is open, calls
 * get a {@link CircuitOpenException}. After {@link #openFor} it lets {@link #probes} calls through:
 * it closes if all succeed, and opens again at the first failure.
 *
 * <p>Refusals by other guards, cancellations and the caller's own interrupts count neither as
 * successes nor as failures. Timeouts are failures.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface CircuitBreaker {
  /** The per cent of failed calls in the window at which the breaker opens. */
  int failureRate() default 50;

  /** Which calls count: the last so many, as {@code "100"}, or a duration, as {@code "30s"}. */
  String window() default "100";

  /**
   * The calls that the window must hold before it is judged. Unset, it is 10, or the window if that
   * is smaller.
   */
  int minCalls() default 10;

  /** A call that takes longer than this is slow, even before it ends. Unset, none is slow. */
  String slowCall() default "";

  /** The per cent of slow calls in the window at which the breaker opens. */
  int slowRate() default 50;

  /** How long the breaker stays open before it probes. */
  String openFor() default "10s";

  /**
   * The open time doubles after each failed probe, up to this, and starts again once the breaker
   * has closed. Unset, it is {@link #openFor}, so the time never grows.
   */
  String maxOpenFor() default "";

  /** How many calls must succeed for the breaker to close again. */
  int probes() default 3;

  /**
   * The exceptions that are failures, subclasses included. Any other shows that the dependency
   * answered, and is a success. An {@link Error} counts only if it is named here.
   */
  Class<? extends Throwable>[] on() default Exception.class;

  /** The exceptions that are neither successes nor failures. It wins over {@link #on}. */
  Class<? extends Throwable>[] ignore() default {};

  /**
   * The name of a method of the same class that takes the result, or the exception, and returns
   * true if the call failed: for an answer of 200 that carries an error code.
   */
  String failWhen() default "";

  /** The name of a {@link Key} parameter, such as a host or a tenant. Each value has a breaker. */
  String per() default "";

  /**
   * How many keys have a breaker of their own. A new key takes the place of an older one whose
   * breaker admits calls; only if there is none does it share a breaker with other new keys.
   */
  int maxKeys() default 10_000;

  /** Breakers with the same name open and close as one. */
  String name() default "";
}
