package dev.fusebox.agent.redis;

import dev.fusebox.agent.redis.RedisUrl.Option;
import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.SslVerifyMode;

/**
 * Opens connections as the URL says. They are Jedis's bare connections: its pooled clients start
 * JMX, and send a command again when its reply is lost, which would spend a permit twice.
 */
final class Connector {
  private final RedisUrl url;
  private final JedisClientConfig forServers;
  private final JedisClientConfig forSentinels;

  Connector(RedisUrl url) {
    this.url = url;
    forServers = config().user(url.user).password(url.password).database(url.database).build();
    forSentinels =
        config()
            .user(url.option(Option.SENTINEL_USER))
            .password(url.option(Option.SENTINEL_PASSWORD))
            .build();
  }

  private DefaultJedisClientConfig.Builder config() {
    DefaultJedisClientConfig.Builder config =
        DefaultJedisClientConfig.builder()
            .serverDefaultProtocol()
            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
            .timeoutMillis((int) Math.max(1000, 2 * url.deadlineNanos / 1_000_000));
    return url.tls ? config.sslOptions(tls()) : config;
  }

  private SslOptions tls() {
    SslOptions.Builder tls = SslOptions.builder().sslVerifyMode(SslVerifyMode.FULL);
    String trustStore = url.option(Option.TRUST_STORE);
    if (trustStore != null) {
      tls.truststore(readable("trustStore", trustStore), password(Option.TRUST_STORE_PASSWORD));
    }
    String keyStore = url.option(Option.KEY_STORE);
    if (keyStore != null) {
      tls.keystore(readable("keyStore", keyStore), password(Option.KEY_STORE_PASSWORD));
    }
    return tls.build();
  }

  private static File readable(String option, String path) {
    File file = new File(path);
    if (!file.isFile() || !file.canRead()) {
      throw new IllegalArgumentException(
          "the " + option + " in the redis option is not a file that can be read");
    }
    return file;
  }

  private char @Nullable [] password(Option option) {
    String password = url.option(option);
    return password == null ? null : password.toCharArray();
  }

  Connection toServer(HostAndPort address) {
    return new Connection(address, forServers);
  }

  Connection toSentinel(HostAndPort address) {
    return new Connection(address, forSentinels);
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
