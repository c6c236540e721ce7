package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.reflect.TypeNames;
import java.io.IOException;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an exception means that a dependency was unavailable, or that it answered and
 * rejected the request. It goes by the types and SQL states of an exception and its causes, and
 * never reads a message.
 */
public final class Outages {
  /** Causes can form a ring. */
  private static final int MAX_CAUSES = 16;

  private static final TypeNames OUTAGES =
      new TypeNames(
          "dev.fusebox.InjectedFaultException",
          "dev.fusebox.RejectedException",
          "dev.fusebox.TimedOutException",
          "java.net.SocketException",
          "java.net.SocketTimeoutException",
          "java.net.UnknownHostException",
          "java.net.http.HttpTimeoutException",
          "java.nio.channels.ClosedChannelException",
          "java.nio.channels.InterruptedByTimeoutException",
          "java.nio.channels.UnresolvedAddressException",
          "java.rmi.ConnectException",
          "java.rmi.ConnectIOException",
          "java.sql.SQLNonTransientConnectionException",
          "java.sql.SQLRecoverableException",
          "java.sql.SQLTimeoutException",
          "java.sql.SQLTransientConnectionException",
          "java.util.concurrent.TimeoutException",
          "com.mongodb.MongoSocketException",
          "com.mongodb.MongoTimeoutException",
          "feign.FeignException$FeignServerException",
          "io.lettuce.core.RedisCommandTimeoutException",
          "io.netty.handler.timeout.TimeoutException",
          "jakarta.ws.rs.ServerErrorException",
          "javax.ws.rs.ServerErrorException",
          "org.apache.hc.core5.http.ConnectionClosedException",
          "org.apache.hc.core5.http.NoHttpResponseException",
          "org.apache.http.ConnectionClosedException",
          "org.apache.http.NoHttpResponseException",
          "org.apache.http.conn.ConnectTimeoutException",
          "org.apache.kafka.common.errors.TimeoutException",
          "org.springframework.dao.QueryTimeoutException",
          "org.springframework.web.client.HttpServerErrorException",
          "reactor.netty.http.client.PrematureCloseException",
          "redis.clients.jedis.exceptions.JedisConnectionException");

  private static final TypeNames DENIALS =
      new TypeNames(
          "java.lang.SecurityException",
          "java.nio.file.AccessDeniedException",
          "java.security.GeneralSecurityException",
          "java.sql.SQLInvalidAuthorizationSpecException",
          "javax.naming.NamingSecurityException",
          "javax.security.sasl.AuthenticationException",
          "org.springframework.security.access.AccessDeniedException",
          "org.springframework.security.core.AuthenticationException",
          "redis.clients.jedis.exceptions.JedisAccessControlException");

  private static final TypeNames SQL = new TypeNames("java.sql.SQLException");

  /** Beside class 08: a server that is stopping, starting or full, and a statement's timeout. */
  private static final Set<String> OUTAGE_STATES =
      Set.of("53300", "57014", "57P01", "57P02", "57P03", "70100", "HYT00", "HYT01");

  /** Beside classes 28 and 42: the states with which servers and poolers reject a login. */
  private static final Set<String> DENIAL_STATES = Set.of("08004", "08P01");

  private Outages() {}

  /** Whether an exception means a refusal, a timeout or a lost connection. */
  static boolean isOutage(Throwable thrown) {
    return anyCause(
        thrown,
        cause -> {
          String state = sqlState(cause);
          return OUTAGES.includes(cause.getClass())
              || state.startsWith("08")
              || OUTAGE_STATES.contains(state);
        });
  }

  /** As {@link #isOutage}, for what a client throws while it talks to its server. */
  public static boolean isLostConnection(Throwable thrown) {
    return isOutage(thrown) || anyCause(thrown, IOException.class::isInstance);
  }

  /** Whether access was denied. A pool, for one, reports that as a timeout with such a cause. */
  static boolean isDenial(Throwable thrown) {
    return anyCause(
        thrown,
        cause -> {
          String state = sqlState(cause);
          return DENIALS.includes(cause.getClass())
              || state.startsWith("28")
              || state.startsWith("42")
              || DENIAL_STATES.contains(state);
        });
  }

  /** It uses reflection, since a runtime may be built without the java.sql module. */
  private static String sqlState(Throwable thrown) {
    try {
      return SQL.includes(thrown.getClass())
              && Class.forName("java.sql.SQLException").getMethod("getSQLState").invoke(thrown)
                  instanceof String state
          ? state
          : "";
    } catch (ReflectiveOperationException e) {
      return "";
    }
  }

  private static boolean anyCause(@Nullable Throwable thrown, Predicate<Throwable> test) {
    Throwable cause = thrown;
    for (int i = 0; cause != null && i < MAX_CAUSES; i++, cause = cause.getCause()) {
      if (test.test(cause)) {
        return true;
      }
    }
    return false;
  }
}
