package dev.fusebox.integrations.edge;

import dev.fusebox.control.Outcome;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A refusal or a timeout on its way out of the application, and the response that it deserves. The
 * exception is of the application's own copy of the annotations, so types are compared by name.
 *
 * @param exception the exception itself, without its wrappers
 */
public record Refusal(Throwable exception, Outcome outcome) {
  public static final String OUTCOME_HEADER = "Fusebox-Outcome";
  public static final String DEGRADED = "degraded";

  private static final int MAX_WRAPPERS = 8;
  private static final String REJECTED = "dev.fusebox.RejectedException";
  private static final Map<String, Outcome> OUTCOMES =
      Map.of(
          "dev.fusebox.RateLimitedException",
          Outcome.LIMITED,
          "dev.fusebox.CircuitOpenException",
          Outcome.OPEN,
          "dev.fusebox.BulkheadFullException",
          Outcome.FULL,
          "dev.fusebox.ShedException",
          Outcome.SHED,
          "dev.fusebox.SwitchedOffException",
          Outcome.OFF,
          "dev.fusebox.TimedOutException",
          Outcome.TIMED_OUT,
          REJECTED,
          Outcome.SHED);

  /** Types that only carry their cause. Any other wrapper is the application's own verdict. */
  private static final Set<String> WRAPPERS =
      Set.of(
          "java.lang.RuntimeException",
          "java.lang.reflect.InvocationTargetException",
          "java.lang.reflect.UndeclaredThrowableException",
          "java.util.concurrent.CompletionException",
          "java.util.concurrent.ExecutionException",
          "jakarta.servlet.ServletException",
          "javax.servlet.ServletException",
          "org.glassfish.jersey.server.internal.process.MappableException",
          "org.jboss.resteasy.spi.ApplicationException",
          "org.springframework.web.util.NestedServletException");

  /** The refusal that this exception is or carries, if any. */
  public static @Nullable Refusal in(@Nullable Throwable thrown) {
    for (int depth = 0; thrown != null && depth < MAX_WRAPPERS; depth++) {
      for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
        Outcome outcome = OUTCOMES.get(type.getName());
        if (outcome != null) {
          return new Refusal(thrown, outcome);
        }
      }
      thrown = WRAPPERS.contains(thrown.getClass().getName()) ? thrown.getCause() : null;
    }
    return null;
  }

  /** Whether a handler of this type names the exception, and does not merely catch everything. */
  public boolean isNamedBy(String typeName) {
    Class<?> type = exception.getClass();
    while (type != RuntimeException.class && !type.getName().equals(typeName)) {
      type = type.getSuperclass();
    }
    return type != RuntimeException.class;
  }

  public int status() {
    return outcome == Outcome.LIMITED ? 429 : outcome == Outcome.TIMED_OUT ? 504 : 503;
  }

  /** A body for the response. The exception's message names classes, so it stays inside. */
  public String reason() {
    return outcome == Outcome.LIMITED
        ? "Too Many Requests"
        : outcome == Outcome.TIMED_OUT ? "Gateway Timeout" : "Service Unavailable";
  }

  public Map<String, String> headers() throws ReflectiveOperationException {
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put(OUTCOME_HEADER, outcome.key());
    Duration wait = retryAfter();
    if (outcome == Outcome.LIMITED || wait.compareTo(Duration.ZERO) > 0) {
      long seconds = wait.plusNanos(999_999_999).toSeconds();
      headers.put("Retry-After", Long.toString(Math.max(1, seconds)));
    }
    return headers;
  }

  private Duration retryAfter() throws ReflectiveOperationException {
    return isNamedBy(REJECTED)
            && exception.getClass().getMethod("retryAfter").invoke(exception)
                instanceof Duration wait
        ? wait
        : Duration.ZERO;
  }
}
