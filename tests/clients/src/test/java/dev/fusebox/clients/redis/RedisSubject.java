package dev.fusebox.clients.redis;

import dev.fusebox.clients.RelayedSubject;
import dev.fusebox.harness.RedisServer;
import java.io.IOException;
import redis.clients.jedis.Jedis;

/** A client of the one Redis that the tests share. */
abstract class RedisSubject extends RelayedSubject {
  /** The request: it counts itself, and always gives the same answer. */
  static final String SCRIPT = "redis.call('incr', KEYS[1]) return 'fine'";

  private static RedisServer server;
  private static Jedis direct;

  RedisSubject(boolean tls) throws IOException {
    super(tls ? server().tlsPort() : server().port());
  }

  /** Not started by a static initialiser, which would turn a skipped test into an error. */
  private static synchronized RedisServer server() {
    if (server == null) {
      server = RedisServer.startWithTls();
      direct = new Jedis("127.0.0.1", server.port());
    }
    return server;
  }

  @Override
  public String target() {
    return "redis:127.0.0.1:" + relay.port();
  }

  @Override
  public int received() {
    synchronized (RedisSubject.class) {
      return (int) direct.incrBy(counter, 0);
    }
  }
}
