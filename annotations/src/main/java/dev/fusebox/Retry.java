package dev.fusebox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a failed method again. Use it only where running twice is harmless.
 *
 * <p>A {@link RejectedException} is never retried, nor is a failure that a retry further down has
 * already given up on. When attempts run out, the caller gets the last failure.
 *
 * <p>A body is not run again with an argument that can be used only once, such as a stream, an
 * iterator, a buffer or a {@code Consumer}. Pass the data, or a {@code Supplier} that opens it.
 *
 * <p>A blocking method is retried on its caller's thread. An asynchronous one is retried on a
 * thread of the agent, with its caller's logging, tracing and security context.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Retry {
  /** The most attempts for one call, the first included. */
  int attempts() default 3;

  /** The wait before the first retry. It doubles each time, and varies by a quarter either way. */
  String backoff() default "100ms";

  /** The longest wait. Unset, it is 2 seconds, or {@link #backoff} if that is longer. */
  String maxBackoff() default "2s";

  /** No attempt starts later than this after the call began. It does not cut an attempt short. */
  String maxDuration() default "";

  /**
   * Retries stay under this per cent of recent calls, so that they cannot multiply the load on a
   * dependency that is down. Ten retries a second are always allowed.
   */
  int budget() default 20;

  /** The exceptions that are retried, subclasses included. An {@link Error} must be named. */
  Class<? extends Throwable>[] on() default Exception.class;

  /** The exceptions that are not retried. It wins over {@link #on}. */
  Class<? extends Throwable>[] ignore() default {};

  /**
   * The name of a method of the same class that takes the result, or the exception, and returns
   * true if the attempt failed. When attempts run out, the caller gets the last result.
   */
  String failWhen() default "";

  /**
   * The name of a method of the same class that takes the result, or the exception, and returns the
   * {@link java.time.Duration} to wait, or null for the {@link #backoff}. Unset, the wait is at
   * least the {@code Retry-After} that the attempt's HTTP call received. A wait beyond {@link
   * #maxDuration}, or with none beyond {@link #maxBackoff}, ends the retries.
   */
  String retryAfter() default "";
}
