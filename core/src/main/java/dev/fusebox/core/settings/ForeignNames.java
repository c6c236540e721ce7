package dev.fusebox.core.settings;

import dev.fusebox.control.text.Names;
import java.util.List;
import java.util.Locale;

/**
 * What Resilience4j and MicroProfile Fault Tolerance call the things that we name otherwise. Their
 * words are refused, since units and defaults differ, but the message gives ours.
 */
final class ForeignNames {
  private static final String RESILIENCE4J = "Resilience4j";
  private static final String MICROPROFILE = "MicroProfile";
  private static final String GUARDS = "";
  private static final String ANY_GUARD = "*";

  /**
   * Words that mean one thing here.
   *
   * @param guard the guard whose attributes they are; {@link #GUARDS} for the names of guards
   * @param words with spaces between
   */
  private record Entry(String library, String guard, String words, String advice) {}

  private static final List<Entry> ENTRIES =
      List.of(
          new Entry(RESILIENCE4J, GUARDS, "rateLimiter", "write 'rateLimited'"),
          new Entry(RESILIENCE4J, GUARDS, "timeLimiter", "write 'timeout'"),
          new Entry(
              RESILIENCE4J,
              GUARDS,
              "threadPoolBulkhead",
              "write 'bulkhead', with 'isolation: THREAD_POOL'"),
          new Entry(
              RESILIENCE4J,
              "rateLimited",
              "limitForPeriod limitRefreshPeriod",
              "write 'value', with the count and the period, such as 10/s"),
          new Entry(RESILIENCE4J, "rateLimited", "timeoutDuration", "write 'maxWait'"),
          new Entry(RESILIENCE4J, "circuitBreaker", "failureRateThreshold", "write 'failureRate'"),
          new Entry(RESILIENCE4J, "circuitBreaker", "slowCallRateThreshold", "write 'slowRate'"),
          new Entry(
              RESILIENCE4J, "circuitBreaker", "slowCallDurationThreshold", "write 'slowCall'"),
          new Entry(
              RESILIENCE4J,
              "circuitBreaker",
              "slidingWindowSize slidingWindowType",
              "write 'window', as a number of calls or a duration"),
          new Entry(RESILIENCE4J, "circuitBreaker", "minimumNumberOfCalls", "write 'minCalls'"),
          new Entry(RESILIENCE4J, "circuitBreaker", "waitDurationInOpenState", "write 'openFor'"),
          new Entry(
              RESILIENCE4J,
              "circuitBreaker",
              "permittedNumberOfCallsInHalfOpenState",
              "write 'probes'"),
          new Entry(
              RESILIENCE4J,
              "circuitBreaker",
              "recordExceptions recordFailurePredicate",
              "write 'on', with exception classes"),
          new Entry(
              RESILIENCE4J,
              "circuitBreaker",
              "ignoreExceptions ignoreExceptionPredicate",
              "write 'ignore', with exception classes"),
          new Entry(RESILIENCE4J, "circuitBreaker", "recordResultPredicate", "write 'failWhen'"),
          new Entry(
              RESILIENCE4J,
              "circuitBreaker",
              "automaticTransitionFromOpenToHalfOpenEnabled",
              "leave it out: probes begin after 'openFor'"),
          new Entry(
              RESILIENCE4J,
              "circuitBreaker",
              "maxWaitDurationInHalfOpenState",
              "leave it out: a probe is bounded by the method's 'timeout'"),
          new Entry(RESILIENCE4J, "retry", "maxAttempts maxRetryAttempts", "write 'attempts'"),
          new Entry(RESILIENCE4J, "retry", "resultPredicate", "write 'failWhen'"),
          new Entry(RESILIENCE4J, "retry", "intervalBiFunction", "write 'retryAfter'"),
          new Entry(
              RESILIENCE4J,
              "circuitBreaker",
              "enableExponentialBackoff exponentialMaxWaitDurationInOpenState",
              "write 'maxOpenFor'"),
          new Entry(RESILIENCE4J, "retry", "waitDuration", "write 'backoff'"),
          new Entry(RESILIENCE4J, "retry", "exponentialMaxWaitDuration", "write 'maxBackoff'"),
          new Entry(
              RESILIENCE4J,
              "retry",
              "enableExponentialBackoff exponentialBackoffMultiplier",
              "leave it out: the wait grows from 'backoff' to 'maxBackoff'"),
          new Entry(
              RESILIENCE4J,
              "retry",
              "enableRandomizedWait randomizedWaitFactor",
              "leave it out: 'backoff' always has jitter"),
          new Entry(
              RESILIENCE4J,
              "retry",
              "retryExceptions retryExceptionPredicate",
              "write 'on', with exception classes"),
          new Entry(RESILIENCE4J, "retry", "ignoreExceptions", "write 'ignore'"),
          new Entry(RESILIENCE4J, "timeout", "timeoutDuration", "write 'value'"),
          new Entry(
              RESILIENCE4J,
              "timeout",
              "cancelRunningFuture",
              "leave it out, and give only the 'value'"),
          new Entry(
              RESILIENCE4J,
              "bulkhead",
              "maxConcurrentCalls maxThreadPoolSize coreThreadPoolSize",
              "write 'value'"),
          new Entry(RESILIENCE4J, "bulkhead", "maxWaitDuration", "write 'maxWait'"),
          new Entry(RESILIENCE4J, "bulkhead", "queueCapacity", "write 'queue'"),
          new Entry(RESILIENCE4J, "bulkhead", "type", "write 'isolation'"),
          new Entry(
              RESILIENCE4J, ANY_GUARD, "fallbackMethod", "write 'fallback', as a guard of its own"),
          new Entry(MICROPROFILE, "circuitBreaker", "requestVolumeThreshold", "write 'window'"),
          new Entry(
              MICROPROFILE, "circuitBreaker", "failureRatio", "write 'failureRate', in per cent"),
          new Entry(MICROPROFILE, "circuitBreaker", "successThreshold", "write 'probes'"),
          new Entry(MICROPROFILE, "circuitBreaker", "delay", "write 'openFor'"),
          new Entry(
              MICROPROFILE, "retry", "maxRetries", "write 'attempts', which counts the first too"),
          new Entry(MICROPROFILE, "retry", "delay", "write 'backoff'"),
          new Entry(MICROPROFILE, "bulkhead", "waitingTaskQueue", "write 'queue'"),
          new Entry(MICROPROFILE, ANY_GUARD, "failOn retryOn applyOn", "write 'on'"),
          new Entry(MICROPROFILE, ANY_GUARD, "skipOn abortOn", "write 'ignore'"));

  private ForeignNames() {}

  /** Refuses another library's name for a guard. */
  static void refuseGuard(String typed) {
    refuseAttribute(GUARDS, typed);
  }

  /** Refuses another library's name for an attribute of a guard. */
  static void refuseAttribute(String guard, String typed) {
    String word = " " + Names.canonical(typed) + " ";
    for (Entry entry : ENTRIES) {
      if ((entry.guard.equals(guard) || entry.guard.equals(ANY_GUARD))
          && (" " + entry.words.toLowerCase(Locale.ROOT) + " ").contains(word)) {
        throw new IllegalArgumentException(
            Names.quote(typed) + " is " + entry.library + "'s word; " + entry.advice);
      }
    }
  }
}
