package dev.fusebox.integrations.edge;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.invoke.Causes;
import dev.fusebox.core.reflect.TypeNames;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A refusal or a timeout on its way out of the application, and the response that it deserves. The
 * exception is of the application's own copy of the annotations, so types are compared by name.
 *
 * @param exception what the application's handlers see: ours without its wrappers, or for a
 *     dependency the client's failure that has ours as a cause
 * @param own our exception
 */
public record Refusal(Throwable exception, Throwable own, Outcome outcome) {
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
          "org.springframework.web.util.NestedServletException",
          "reactor.core.Exceptions$ReactiveException");

  /** The failures in which clients, and the frameworks above them, report a dependency's guards. */
  private static final Set<String> CLIENT_FAILURES =
      Set.of(
          "feign.RetryableException",
          "io.grpc.StatusException",
          "io.grpc.StatusRuntimeException",
          "io.netty.handler.timeout.ReadTimeoutException",
          "java.io.UncheckedIOException",
          "java.net.ConnectException",
          "java.net.SocketException",
          "java.net.SocketTimeoutException",
          "java.net.http.HttpTimeoutException",
          "org.springframework.web.client.ResourceAccessException",
          "org.springframework.web.reactive.function.client.WebClientRequestException");

  /** The same for data stores, whose frameworks translate a failure into one of many subclasses. */
  private static final TypeNames STORE_FAILURES =
      new TypeNames(
          "io.lettuce.core.RedisException",
          "jakarta.persistence.PersistenceException",
          "java.sql.SQLException",
          "javax.persistence.PersistenceException",
          "org.apache.ibatis.exceptions.PersistenceException",
          "org.jdbi.v3.core.JdbiException",
          "org.jooq.exception.DataAccessException",
          "org.springframework.dao.DataAccessException",
          "org.springframework.transaction.TransactionException",
          "redis.clients.jedis.exceptions.JedisException");

  /** The refusal that this exception is or carries, if any. */
  public static @Nullable Refusal in(@Nullable Throwable thrown) {
    Throwable ofClient = null;
    for (int depth = 0; thrown != null && depth < MAX_WRAPPERS; depth++) {
      for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
        Outcome outcome = OUTCOMES.get(type.getName());
        if (outcome != null) {
          return new Refusal(ofClient == null ? thrown : ofClient, thrown, outcome);
        }
      }
      String name = thrown.getClass().getName();
      boolean clients =
          CLIENT_FAILURES.contains(name) || STORE_FAILURES.includes(thrown.getClass());
      ofClient = ofClient == null && clients ? thrown : ofClient;
      thrown = clients || WRAPPERS.contains(name) ? thrown.getCause() : null;
    }
    return null;
  }

  /** An exception without the wrappers that servers and futures put around it. */
  static Throwable unwrap(Throwable thrown) {
    for (int depth = 0; depth < MAX_WRAPPERS; depth++) {
      Throwable cause = thrown.getCause();
      if (cause == null || !WRAPPERS.contains(thrown.getClass().getName())) {
        break;
      }
      thrown = cause;
    }
    return thrown;
  }

  /** Whether a handler of this type names the exception, and does not merely catch everything. */
  public boolean isNamedBy(String typeName) {
    for (Class<?> type = exception.getClass();
        type != RuntimeException.class && type != Exception.class;
        type = type.getSuperclass()) {
      if (type.getName().equals(typeName)) {
        return true;
      }
    }
    return false;
  }

  public int status() {
    return status(outcome);
  }

  static int status(Outcome outcome) {
    return outcome == Outcome.LIMITED ? 429 : outcome == Outcome.TIMED_OUT ? 504 : 503;
  }

  /** A body for the response. The exception's message names classes, so it stays inside. */
  public String reason() {
    return reason(outcome);
  }

  static String reason(Outcome outcome) {
    return outcome == Outcome.LIMITED
        ? "Too Many Requests"
        : outcome == Outcome.TIMED_OUT ? "Gateway Timeout" : "Service Unavailable";
  }

  /** The headers for a response whose body is the application's error page. */
  public Map<String, String> headers() throws ReflectiveOperationException {
    Map<String, String> headers = new LinkedHashMap<>();
    addHeaders(headers, outcome, TimeUnit.NANOSECONDS.convert(retryAfter()));
    return headers;
  }

  static void addHeaders(Map<String, String> headers, Outcome outcome, long retryAfterNanos) {
    headers.put(OUTCOME_HEADER, outcome.key());
    if (outcome == Outcome.LIMITED || retryAfterNanos > 0) {
      long secondsRoundedUp = TimeUnit.NANOSECONDS.toSeconds(retryAfterNanos - 1) + 1;
      headers.put("Retry-After", Long.toString(secondsRoundedUp));
    }
  }

  /** The whole response, for a server that has no error pages. */
  public RouteReply reply() throws ReflectiveOperationException {
    return RouteReply.of(outcome, TimeUnit.NANOSECONDS.convert(retryAfter()));
  }

  private Duration retryAfter() throws ReflectiveOperationException {
    return Causes.isA(own, REJECTED)
            && own.getClass().getMethod("retryAfter").invoke(own) instanceof Duration wait
        ? wait
        : Duration.ZERO;
  }
}
