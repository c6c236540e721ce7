package dev.fusebox.integrations.redis;

import static dev.fusebox.integrations.redis.Member.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.Status.Redis.Mode;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.RedisServer;
import dev.fusebox.harness.Scratch;
import dev.fusebox.harness.TestCertificate;
import dev.fusebox.integrations.redis.Member.Limit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class TopologyIT {
  @Test
  void aPasswordIsUsedAndNeverShown() {
    String leastRights =
        "--requirepass p@ss/w:rd# --user app on >a+b ~fusebox:* +eval +evalsha +script|load +time"
            + " +get +set +zadd +zcard +zremrangebyscore +expire +ping +select";
    try (RedisServer redis = RedisServer.start(leastRights.split(" "));
        Member plain = Member.patient("redis://:p@ss/w:rd#@127.0.0.1:" + redis.port() + "/2");
        Member named = Member.patient("redis://app:a%2Bb@127.0.0.1:" + redis.port() + "/2");
        Member wrong = new Member("redis://:hunter2@127.0.0.1:" + redis.port());
        Member none = new Member(redis.url())) {
      assertThat(plain.limit("x", "3/d").passes("k", 2) + named.limit("x", "3/d").passes("k", 2))
          .isEqualTo(3);
      assertThat(named.status().error()).isNull();
      assertThat(plain.status().address()).isEqualTo(redis.url() + "/2");
      eventually(() -> wrong.status().error().contains("WRONGPASS") && !wrong.log.isEmpty());
      eventually(() -> String.valueOf(none.status().error()).contains("NOAUTH"));
      assertThat(List.of(plain.log, wrong.log, wrong.status()).toString())
          .doesNotContain("hunter2", "w:rd");
    }
  }

  @Test
  void tlsChecksTheCertificateAndItsName() {
    String trust = trust();
    try (RedisServer redis = RedisServer.startWithTls("--bind", "127.0.0.1", "127.0.0.2");
        Member trusting = Member.patient("rediss://127.0.0.1:" + redis.tlsPort() + trust);
        Member doubting = new Member("rediss://127.0.0.1:" + redis.tlsPort());
        Member misnamed = new Member("rediss://127.0.0.2:" + redis.tlsPort() + trust)) {
      assertThat(trusting.limit("x", "3/d").passes("k", 5)).isEqualTo(3);
      assertThat(redis.cli("KEYS", "*limit*")).isEqualTo("fusebox:v1:limit:x|=k");
      eventually(() -> String.valueOf(doubting.status().error()).contains("certification path"));
      eventually(() -> String.valueOf(misnamed.status().error()).contains("alternative name"));
    }
  }

  @Test
  void aClusterNodeThatAnnouncesAnAddressIsCheckedAgainstTheUrlsHost() {
    String cluster =
        "--bind 127.0.0.1 127.0.0.2 --cluster-enabled yes --tls-cluster yes --cluster-announce-ip 127.0.0.2 --cluster-port "
            + Scratch.freePort();
    try (RedisServer node =
        RedisServer.startWithTls(
            (cluster + " --tls-ca-cert-file " + TestCertificate.certificatePem()).split(" "))) {
      node.cli("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
      eventually(() -> node.cli("CLUSTER", "INFO").contains("state:ok"));
      assertThat(node.cli("CLUSTER", "SLOTS")).contains("127.0.0.2");

      try (Member member = Member.patient("rediss://localhost:" + node.tlsPort() + trust())) {
        assertThat(member.limit("x", "3/d").passes("k", 5)).isEqualTo(3);
        assertThat(node.cli("KEYS", "*limit*")).isNotEmpty();
      }
    }
  }

  @Test
  void aPrimaryThatSentinelKnowsByItsAddressIsCheckedAgainstTheUrlsHost() throws IOException {
    int port = Scratch.freePort();
    Path config = Scratch.folder().resolve("sentinel.conf");
    try (RedisServer primary = RedisServer.startWithTls("--bind", "127.0.0.1", "127.0.0.2")) {
      Files.write(
          config,
          List.of(
              "bind 127.0.0.1",
              "port 0",
              "tls-port " + port,
              "tls-auth-clients no",
              "tls-replication yes",
              "tls-cert-file " + TestCertificate.certificatePem(),
              "tls-ca-cert-file " + TestCertificate.certificatePem(),
              "tls-key-file " + TestCertificate.keyPem(),
              "sentinel monitor main 127.0.0.2 " + primary.tlsPort() + " 1"));
      try (Child sentinel =
          new Child(new ProcessBuilder("redis-server", config.toString(), "--sentinel"))) {
        sentinel.awaitOutput("\\+monitor");
        try (Member member =
            Member.patient("rediss-sentinel://localhost:" + port + trust() + "&master=main")) {
          assertThat(member.limit("x", "3/d").passes("k", 5)).isEqualTo(3);
          assertThat(primary.cli("KEYS", "*limit*")).isNotEmpty();
        }
      }
    }
  }

  private static String trust() {
    return "?trustStore="
        + TestCertificate.keyStore()
        + "&trustStorePassword="
        + TestCertificate.PASSWORD;
  }

  @Test
  void tlsPresentsAClientCertificate() {
    String stores =
        "?trustStore=%1$s&trustStorePassword=%2$s&keyStore=%1$s&keyStorePassword=%2$s"
            .formatted(TestCertificate.keyStore(), TestCertificate.PASSWORD);
    String authority = TestCertificate.certificatePem().toString();
    try (RedisServer redis = RedisServer.startWithTls("--tls-ca-cert-file", authority)) {
      assertThat(redis.cli("CONFIG", "SET", "tls-auth-clients", "yes")).isEqualTo("OK");
      try (Member member = Member.patient("rediss://127.0.0.1:" + redis.tlsPort() + stores)) {
        member.limit("x", "3/d").passes("k", 1);
        assertThat(redis.cli("KEYS", "*limit*")).isNotEmpty();
      }
    }
  }

  @Test
  void aClusterSpreadsKeysFollowsMovesAndSurvivesTheLossOfANode() {
    try (RedisServer first = clusterNode(0, 5460);
        RedisServer second = clusterNode(5461, 10_922);
        RedisServer third = clusterNode(10_923, 16_383)) {
      List<RedisServer> nodes = List.of(first, second, third);
      for (RedisServer node : List.of(second, third)) {
        String bus = node.cli("CONFIG", "GET", "cluster-port").lines().toList().get(1);
        first.cli("CLUSTER", "MEET", "127.0.0.1", Integer.toString(node.port()), bus);
      }
      eventually(
          () -> nodes.stream().allMatch(n -> n.cli("CLUSTER", "INFO").contains("slots_ok:16384")));
      eventually(() -> nodes.stream().allMatch(n -> n.cli("CLUSTER", "INFO").contains("state:ok")));
      try (Member a = Member.patient(first.url());
          Member b = Member.patient(third.url())) {
        Limit atA = a.limit("c", "2/d");
        Limit atB = b.limit("c", "2/d");
        for (String key : List.of("a", "{a}", "}x{", "", "b", "c", "d", "e", "f", "g")) {
          assertThat(atA.passes(key, 1) + atB.passes(key, 2)).as(key).isEqualTo(2);
        }
        assertThat(nodes).noneMatch(node -> node.cli("KEYS", "*limit*").isEmpty());

        // The tag {user} is slot 5474, which the second node has, and no key is in it yet.
        String to = first.cli("CLUSTER", "MYID");
        first.cli("CLUSTER", "SETSLOT", "5474", "IMPORTING", second.cli("CLUSTER", "MYID"));
        second.cli("CLUSTER", "SETSLOT", "5474", "MIGRATING", to);
        assertThat(atA.passes("{user}", 1)).isOne();
        nodes.forEach(node -> node.cli("CLUSTER", "SETSLOT", "5474", "NODE", to));
        assertThat(atB.passes("{user}", 3)).isOne();
        assertThat(first.cli("KEYS", "*{user}")).isNotEmpty();
        assertThat(a.status().error()).isNull();
        assertThat(b.status().error()).isNull();

        third.kill();
        a.awaitMode(Mode.LOCAL_SHARE);
        assertThat(atA.passes("{user}2", 3)).as("a living node still decides").isEqualTo(2);
      }
    }
  }

  private static RedisServer clusterNode(int firstSlot, int lastSlot) {
    String bus = Integer.toString(Scratch.freePort());
    RedisServer node =
        RedisServer.start(
            "--cluster-enabled",
            "yes",
            "--cluster-port",
            bus,
            "--cluster-require-full-coverage",
            "no");
    node.cli("CLUSTER", "ADDSLOTSRANGE", Integer.toString(firstSlot), Integer.toString(lastSlot));
    node.cli("CLUSTER", "SET-CONFIG-EPOCH", Integer.toString(lastSlot));
    return node;
  }

  @Test
  void aSentinelFailoverKeepsWhatWasSpent() throws IOException {
    int port = Scratch.freePort();
    try (RedisServer primary = RedisServer.start("--repl-diskless-sync-delay", "0");
        RedisServer replica =
            RedisServer.start("--replicaof", "127.0.0.1", Integer.toString(primary.port()))) {
      eventually(() -> replica.cli("INFO", "replication").contains("master_link_status:up"));
      String url =
          "redis-sentinel://127.0.0.1:%d;127.0.0.1:%d?master=main&sentinelPassword=watchword"
              .formatted(Scratch.freePort(), port);
      try (Child sentinel = sentinel(port, primary);
          Member member = Member.patient(url)) {
        sentinel.awaitOutput("\\+slave");
        Limit limit = member.limit("s", "5/d");
        assertThat(limit.passes("k", 2)).isEqualTo(2);
        eventually(() -> !replica.cli("KEYS", "*limit*").isEmpty());
        limit.passes("later", 1);
        eventually(() -> !replica.cli("KEYS", "*later").isEmpty());

        primary.kill();
        member.awaitMode(Mode.LOCAL_SHARE);
        member.awaitMode(Mode.SHARED);
        limit.limiter.reset(System.nanoTime());
        assertThat(limit.passes("k", 9)).isEqualTo(3);
        assertThat(member.log.toString()).doesNotContain("watchword");
      }
    }
  }

  private static Child sentinel(int port, RedisServer primary) throws IOException {
    Path config = Scratch.folder().resolve("sentinel.conf");
    Files.writeString(
        config,
        """
        bind 127.0.0.1
        port %d
        requirepass watchword
        sentinel monitor main 127.0.0.1 %d 1
        sentinel down-after-milliseconds main 2000
        sentinel failover-timeout main 5000
        """
            .formatted(port, primary.port()));
    return new Child(new ProcessBuilder("redis-server", config.toString(), "--sentinel"));
  }
}
