package dev.fusebox.integrations.client;

import dev.fusebox.core.scope.OutboundRequest;
import dev.fusebox.core.scope.OutboundRequest.Effect;
import dev.fusebox.core.target.Target;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;

/** Describes the requests of HTTP and Redis for a deadline, which lets only clean-up through. */
public final class RequestEffects {
  private static final Set<String> HTTP_READS = Set.of("GET", "HEAD", "OPTIONS", "TRACE");
  private static final Set<String> HTTP_WRITES = Set.of("PUT", "DELETE", "UNLOCK");

  /** The commands that commit, or that put a message on a channel, a stream or a queue. */
  private static final Set<String> REDIS_CREATES =
      Set.of("EXEC", "PUBLISH", "SPUBLISH", "XADD", "LPUSH", "LPUSHX", "RPUSH", "RPUSHX");

  /** The common reads, and the commands that a pool sends. Any other is taken for a write. */
  private static final Set<String> REDIS_READS =
      Set.of(
          ("PING ECHO HELLO AUTH CLIENT SELECT READONLY RESET QUIT DISCARD UNWATCH UNSUBSCRIBE"
                  + " PUNSUBSCRIBE GET MGET EXISTS TTL PTTL TYPE SCAN HGET HMGET HGETALL HEXISTS"
                  + " LRANGE LLEN SMEMBERS SISMEMBER SCARD ZRANGE ZSCORE ZCARD")
              .split(" "));

  /**
   * The commands that set a connection up, check it or clean it, and those around a transaction.
   */
  private static final Set<String> REDIS_UPKEEP =
      Set.of(
          ("HELLO AUTH CLIENT SELECT READONLY READWRITE ASKING PING RESET QUIT UNWATCH MULTI EXEC"
                  + " DISCARD UNSUBSCRIBE PUNSUBSCRIBE SUNSUBSCRIBE")
              .split(" "));

  private RequestEffects() {}

  /** Whether to refuse this Redis command would cost a connection, or break a transaction. */
  public static boolean isRedisUpkeep(String command) {
    return REDIS_UPKEEP.contains(command);
  }

  static OutboundRequest http(Target target, String method, String uri) {
    return new OutboundRequest(target.name(), () -> httpEffect(method), () -> method + " " + uri);
  }

  private static Effect httpEffect(String method) {
    String name = method.toUpperCase(Locale.ROOT);
    return HTTP_READS.contains(name)
        ? Effect.READ
        : HTTP_WRITES.contains(name) ? Effect.WRITE : Effect.CREATE;
  }

  /** A Redis command, given its name in upper case. */
  public static OutboundRequest redis(Target target, String command, Supplier<String> arguments) {
    return new OutboundRequest(
        target.name(), () -> redisEffect(command), () -> command + " " + arguments.get());
  }

  private static Effect redisEffect(String command) {
    return REDIS_CREATES.contains(command)
        ? Effect.CREATE
        : REDIS_READS.contains(command) ? Effect.READ : Effect.WRITE;
  }
}
