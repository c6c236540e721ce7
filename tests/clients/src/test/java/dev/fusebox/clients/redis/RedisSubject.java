package dev.fusebox.clients.redis;

import dev.fusebox.clients.RelayedSubject;
import dev.fusebox.harness.RedisServer;
import java.io.IOException;
import redis.clients.jedis.Jedis;

/** A client of the one Redis that the tests share. */
abstract class RedisSubject extends RelayedSubject {
  /** The request: it counts itself, and always gives the same answer. */
  static final String SCRIPT = "redis.call('incr', KEYS[1]) return 'fine'";

  private static final RedisServer SERVER = RedisServer.startWithTls();
  private static final Jedis DIRECT = new Jedis("127.0.0.1", SERVER.port());

  RedisSubject(boolean tls) throws IOException {
    super(tls ? SERVER.tlsPort() : SERVER.port());
  }

  @Override
  public String target() {
    return "redis:127.0.0.1:" + relay.port();
  }

  @Override
  public int received() {
    synchronized (DIRECT) {
      return (int) DIRECT.incrBy(counter, 0);
    }
  }
}
