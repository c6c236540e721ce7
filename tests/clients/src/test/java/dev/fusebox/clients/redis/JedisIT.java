package dev.fusebox.clients.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.CircuitOpenException;
import dev.fusebox.RateLimitedException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DataStoreSuite;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.GuardsSuite;
import dev.fusebox.clients.Trouble;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.TestCertificate;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

public class JedisIT implements DataStoreSuite, DeadlineSuite, GuardsSuite {
  static final class Pooled extends RedisSubject {
    private final ConnectionPool pool;

    @SuppressWarnings("deprecation") // The one way to set up TLS that every version has.
    Pooled(boolean tls, Duration timeout) throws IOException {
      super(tls);
      pool =
          new ConnectionPool(
              new HostAndPort("127.0.0.1", relay.port()),
              DefaultJedisClientConfig.builder()
                  .socketTimeoutMillis((int) timeout.toMillis())
                  .ssl(tls)
                  .sslSocketFactory(TestCertificate.sslContext().getSocketFactory())
                  .build());
    }

    Jedis borrow() {
      return new Jedis(pool.getResource());
    }

    @Override
    public String call() {
      try (Jedis jedis = borrow()) {
        return (String) jedis.eval(SCRIPT, 1, counter);
      }
    }

    @Override
    public void closeClient() {
      pool.close();
    }
  }

  @Override
  public Pooled open(boolean tls, Duration timeout) throws IOException {
    return new Pooled(tls, timeout);
  }

  @Override
  public Class<? extends Exception> refusal() {
    return JedisConnectionException.class;
  }

  @Override
  public Class<? extends Exception> timeout() {
    return JedisConnectionException.class;
  }

  @Test
  void aRefusalKeepsTheConnectionAndNeverBreaksATransactionOrAPipeline() throws Exception {
    try (Pooled subject = open(false, PATIENT);
        var unused = Agent.guard(subject.target(), "rateLimited.value=1/h", "bulkhead.value=1")) {
      try (Jedis jedis = subject.borrow()) {
        timePipeline(jedis, subject.counter, 500);
        Transaction transaction = jedis.multi();
        transaction.incr(subject.counter);
        transaction.incr(subject.counter);
        assertThat(transaction.exec()).containsExactly(501L, 502L);
      }

      assertRefused(subject, RateLimitedException.class);
      assertThat(subject.pool.getDestroyedCount()).isZero();
    }
  }

  @Test
  void theBreakerOpensOnAServerThatIsStoppedAndNotOnAnErrorReply() throws Exception {
    try (Pooled subject = open(false, PATIENT);
        var unused =
            Agent.guard(
                subject.target(), "circuitBreaker.minCalls=2", "circuitBreaker.openFor=1h")) {
      try (Jedis jedis = subject.borrow()) {
        for (int i = 0; i < 3; i++) {
          assertThatThrownBy(() -> jedis.eval("nonsense")).isInstanceOf(JedisDataException.class);
        }
      }
      subject.misbehave(Trouble.DOWN);

      Agent.eventually(() -> assertRefused(subject, CircuitOpenException.class));
    }
  }

  @Test
  void aFaultCanBeHeldToACommand() throws Exception {
    try (Pooled subject = open(false, PATIENT);
        Jedis jedis = subject.borrow()) {
      var fault = FaultSpec.on(subject.target()).naturalError().command("get");

      assertThat(Agent.under(fault, () -> jedis.set("colour", "red"))).isEqualTo("OK");
      assertThatThrownBy(() -> Agent.under(fault, () -> jedis.get("colour")))
          .isInstanceOf(JedisConnectionException.class);
      assertThat(jedis.get("colour")).isEqualTo("red");
      assertThat(Agent.targets("tcp:*:" + subject.relay.port())).isEmpty();
    }
  }

  @Test
  void eachCommandOfAPipelineIsACallAndTheirDelaysOverlap() throws Exception {
    try (Pooled subject = open(false, PATIENT);
        Jedis jedis = subject.borrow()) {
      Duration delay = Duration.ofSeconds(1);
      Duration undelayed = timePipeline(jedis, subject.counter, 500);

      Duration delayed =
          Agent.under(
              FaultSpec.on(subject.target()).delay(delay),
              () -> timePipeline(jedis, subject.counter, 1000));

      // The pipeline waits out the delay once, not once for each command or for each flush.
      assertThat(delayed).isBetween(delay, delay.plus(undelayed).plusMillis(900));
      assertThat(Agent.targets(subject.target()).get(0).outcomes().ok()).isEqualTo(1000);
    }
  }

  private static Duration timePipeline(Jedis jedis, String counter, long lastCount) {
    long start = System.nanoTime();
    Pipeline pipeline = jedis.pipelined();
    for (int i = 0; i < 500; i++) {
      pipeline.incr(counter);
    }
    List<Object> replies = pipeline.syncAndReturnAll();
    Duration taken = Duration.ofNanos(System.nanoTime() - start);
    assertThat(replies).hasSize(500).endsWith(lastCount);
    return taken;
  }

  @Test
  void aFailedExecLeavesNoOpenTransactionInThePool() throws Exception {
    try (Pooled subject = open(false, PATIENT)) {
      try (Jedis jedis = subject.borrow()) {
        Transaction transaction = jedis.multi();
        transaction.incr(subject.counter);
        var fault = FaultSpec.on(subject.target()).naturalError().command("EXEC");
        assertThatThrownBy(() -> Agent.under(fault, transaction::exec))
            .isInstanceOf(JedisConnectionException.class);
      }

      assertThat(subject.call()).isEqualTo("fine");
      assertThat(subject.received()).isEqualTo(1);
    }
  }
}
