package dev.fusebox.integrations.redis;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.guard.limiter.Limiter;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import dev.fusebox.harness.RedisServer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** The shipped script in a real Redis, behind a prelude that gives it the test's clock. */
class ScriptAlgorithmsIT extends AlgorithmSuite {
  private static final String FAKE_CLOCK =
      """
      local call = redis.call
      local redis = {call = function(command, key, value)
        if command == 'TIME' then return {1800000000, ARGV[10]} end
        if command == 'SET' then return call(command, key, value) end
        return call(command, key)
      end}
      """;

  @AutoClose private static RedisServer server;
  @AutoClose private final Jedis redis = new Jedis("127.0.0.1", server.port(), 60_000);
  private final String sha = redis.scriptLoad(FAKE_CLOCK + LuaScript.LIMIT.source());
  private SharedSettings shared;

  @BeforeAll
  static void start() {
    server = RedisServer.start();
  }

  @BeforeEach
  void forget() {
    redis.flushAll();
  }

  @Override
  void use(LimiterSettings settings) {
    shared = new SharedSettings(settings);
  }

  @Override
  long acquire(long cost, int reservePercent) {
    CommandArguments call = new CommandArguments(Protocol.Command.EVALSHA).add(sha).add(1).add("k");
    shared.addArguments(call, cost, 0, reservePercent);
    List<?> answer = (List<?>) redis.getConnection().executeCommand(call.add(now / 1000));
    return (Long) answer.get(0) == cost
        ? 1000 * (Long) answer.get(1)
        : ~(1000 * (Long) answer.get(2));
  }

  @Override
  int affordableCalls() {
    return 1500;
  }

  @ParameterizedTest
  @EnumSource
  void answersRandomCallsExactlyAsTheLocalLimiterDoes(Algorithm algorithm) {
    Random random = new Random(1);
    for (int permits : new int[] {5, 200}) {
      for (long maxWait : new long[] {0, 1500 * MILLI}) {
        forget();
        now = 0;
        LimiterSettings settings =
            new LimiterSettings(new Rate(permits, SECOND), algorithm, -1, maxWait, false, 1);
        use(settings);
        Limiter local = Limiter.of(settings, now);
        for (int call = 0; call < 400; call++) {
          now += random.nextInt(random.nextInt(50) == 0 ? 3000 : 100) * MILLI;
          int most = algorithm == Algorithm.LEAKY_BUCKET ? 1 : 1 + permits / 4;
          int cost = 1 + random.nextInt(most);
          int reserve = random.nextInt(4) == 0 ? 50 : 0;
          assertEquals(
              local.acquire(null, cost, reserve, now),
              acquire(cost, reserve),
              "call " + call + " under " + settings);
        }
      }
    }
  }
}
