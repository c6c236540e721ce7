package dev.fusebox.clients.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.RateLimitedException;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.GuardsSuite;
import dev.fusebox.clients.Scenario;
import dev.fusebox.clients.Scenario.Connection;
import dev.fusebox.clients.Trouble;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.TestCertificate;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TransactionResult;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class LettuceIT implements FidelitySuite, DeadlineSuite, GuardsSuite {
  private static final RedisClient CLIENT = RedisClient.create();

  /** Held so that its level lasts: Lettuce logs every reconnection. */
  private static final Logger LOG = Logger.getLogger("io.lettuce");

  static {
    LOG.setLevel(Level.SEVERE);
    SslOptions tls =
        SslOptions.builder().trustManager(TestCertificate.certificatePem().toFile()).build();
    CLIENT.setOptions(ClientOptions.builder().sslOptions(tls).build());
  }

  static final class Shared extends RedisSubject {
    private final RedisURI uri;
    private StatefulRedisConnection<String, String> connection;

    Shared(boolean tls, Duration timeout) throws IOException {
      super(tls);
      uri =
          RedisURI.Builder.redis("127.0.0.1", relay.port())
              .withSsl(tls)
              .withTimeout(timeout)
              .build();
    }

    synchronized StatefulRedisConnection<String, String> connection() {
      if (connection == null) {
        connection = CLIENT.connect(uri);
      }
      return connection;
    }

    @Override
    public String call() {
      return connection().sync().eval(SCRIPT, ScriptOutputType.VALUE, counter);
    }

    @Override
    public synchronized void closeClient() {
      if (connection != null) {
        connection.close();
      }
    }
  }

  @Override
  public Shared open(boolean tls, Duration timeout) throws IOException {
    return new Shared(tls, timeout);
  }

  /** Once connected, Lettuce waits for a server that is down, as it does for one that hangs. */
  @Override
  public boolean covers(Scenario scenario) {
    return scenario.trouble() != Trouble.STATUS
        && (scenario.trouble() != Trouble.DOWN || scenario.connection() == Connection.COLD);
  }

  @Override
  public Class<? extends Exception> refusal() {
    return RedisConnectionException.class;
  }

  @Override
  public Class<? extends Exception> timeout() {
    return RedisCommandTimeoutException.class;
  }

  @Test
  void commandsThatWaitForAGuardBlockNobodyAndKeepTheirOrder() throws Exception {
    try (Shared subject = open(false, PATIENT);
        var unused = Agent.guard(subject.target(), "bulkhead.value=1", "bulkhead.maxWait=1m")) {
      RedisAsyncCommands<String, String> redis = subject.connection().async();
      List<Future<Long>> counts = new ArrayList<>();
      Future<TransactionResult> exec;
      try (var hang = Agent.inject(FaultSpec.on(subject.target()).hang(true).first(1))) {
        for (int i = 0; i < 20; i++) {
          counts.add(redis.incr(subject.counter));
        }
        var unusedMulti = redis.multi();
        var unusedIncr = redis.incr(subject.counter);
        exec = redis.exec();
        assertThat(counts).noneMatch(Future::isDone);
      }

      for (int i = 0; i < 20; i++) {
        assertThat(counts.get(i).get()).isEqualTo(i + 1);
      }
      assertThat(exec.get()).containsExactly(21L);
    }
  }

  @Test
  void nothingIsRefusedInsideATransaction() throws Exception {
    try (Shared subject = open(false, PATIENT);
        var unused = Agent.guard(subject.target(), "rateLimited.value=1/h")) {
      RedisCommands<String, String> redis = subject.connection().sync();
      subject.call();
      redis.multi();
      redis.incr(subject.counter);

      assertThat(redis.exec()).containsExactly(2L);
      assertRefused(subject, RateLimitedException.class);
    }
  }

  @Test
  void aCommandWaitsWhileItsServerIsDownAndIsThenSent() throws Exception {
    try (Shared subject = open(false, PATIENT)) {
      StatefulRedisConnection<String, String> redis = subject.connection();

      Future<Long> queued =
          Agent.under(
              FaultSpec.on(subject.target()).down(true),
              () -> {
                Agent.eventually(() -> assertThat(redis.isOpen()).isFalse());
                Future<Long> command = redis.async().incr(subject.counter);
                assertThat(subject.received()).isZero();
                return command;
              });

      assertThat(queued.get()).isOne();
    }
  }

  @Test
  void aHangBlocksNeitherTheCallerNorOtherCommands() throws Exception {
    try (Shared subject = open(false, PATIENT)) {
      StatefulRedisConnection<String, String> redis = subject.connection();
      redis.sync().set("shape", "round");
      Future<String> reactive =
          Agent.under(
              FaultSpec.on(subject.target()).hang(true).command("GET"),
              () -> {
                Future<String> held = redis.reactive().get("shape").toFuture();
                assertThat(subject.call()).isEqualTo("fine");
                assertThat(held).isNotDone();
                return held;
              });

      assertThat(reactive.get()).isEqualTo("round");
    }
  }

  @Test
  void aFaultFailsATransactionAsAWhole() throws Exception {
    try (Shared subject = open(false, PATIENT)) {
      RedisAsyncCommands<String, String> redis = subject.connection().async();
      Future<?> exec =
          Agent.under(
              FaultSpec.on(subject.target()).naturalError().first(1),
              () -> {
                var unusedMulti = redis.multi();
                var unusedIncr = redis.incr(subject.counter);
                return redis.exec();
              });
      Throwable thrown = catchThrowable(exec::get);

      assertThat(subject.connection().sync().get(subject.counter)).isNull();
      assertThat(thrown).hasCauseInstanceOf(RedisConnectionException.class);
    }
  }

  @Test
  void aFailedExecLeavesTheConnectionOutOfItsTransaction() throws Exception {
    try (Shared subject = open(false, PATIENT)) {
      RedisCommands<String, String> redis = subject.connection().sync();
      redis.multi();
      redis.incr(subject.counter);
      assertThatThrownBy(
              () -> Agent.under(FaultSpec.on(subject.target()).naturalError(), redis::exec))
          .isInstanceOf(RedisConnectionException.class);

      assertThat(subject.call()).isEqualTo("fine");
      assertThat(subject.received()).isEqualTo(1);
    }
  }
}
