package dev.fusebox.integrations.redis;

import dev.fusebox.integrations.redis.RedisUrl.Option;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.JedisSocketFactory;

/**
 * Opens connections as the URL says. They are Jedis's bare connections: its pooled clients start
 * JMX, and send a command again when its reply is lost, which would spend a permit twice.
 */
final class Connector {
  private final RedisUrl url;
  private final @Nullable TlsSockets tls;
  private final JedisClientConfig forServers;
  private final JedisClientConfig forSentinels;

  Connector(RedisUrl url) {
    this.url = url;
    tls = url.tls ? new TlsSockets(url) : null;
    forServers = config().user(url.user).password(url.password).database(url.database).build();
    forSentinels =
        config()
            .user(url.option(Option.SENTINEL_USER))
            .password(url.option(Option.SENTINEL_PASSWORD))
            .build();
  }

  private DefaultJedisClientConfig.Builder config() {
    return DefaultJedisClientConfig.builder()
        .serverDefaultProtocol()
        .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
        .timeoutMillis((int) Math.max(1000, 2 * url.deadlineNanos / 1_000_000));
  }

  Connection toServer(HostAndPort address) {
    return connect(address, forServers);
  }

  Connection toSentinel(HostAndPort address) {
    return connect(address, forSentinels);
  }

  private Connection connect(HostAndPort address, JedisClientConfig config) {
    JedisSocketFactory plain = new DefaultJedisSocketFactory(address, config);
    TlsSockets secure = tls;
    return new Connection(secure == null ? plain : () -> secure.connect(address, plain), config);
  }

  /** Closes a connection without writing to it. Safe from any thread. */
  static void drop(@Nullable Connection connection) {
    try {
      if (connection != null) {
        connection.forceDisconnect();
      }
    } catch (IOException e) {
      // It is of no more use either way.
    }
  }

  /** What went wrong at an address, in words that are safe to show. */
  String describe(HostAndPort address, Throwable error) {
    Throwable cause = error;
    while (cause.getCause() != null || cause.getSuppressed().length > 0) {
      cause = cause.getCause() != null ? cause.getCause() : cause.getSuppressed()[0];
    }
    String message = cause.getMessage() == null ? cause.toString() : cause.getMessage();
    return address + ": " + url.withoutSecrets(message);
  }
}
