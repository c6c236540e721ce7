package dev.fusebox.tests.kafka;

import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.KafkaServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * For scripts/measure/kafka-cost: what the agent costs Kafka's clients, with 100-byte records.
 *
 * <p>JVMs with the agent and without it take short turns at one broker, and each figure is the
 * median over neighbouring turns. Two JVMs can differ by more than the hooks cost, so there are
 * several pairs. For the round trip, one JVM also takes turns with its hooks switched off.
 */
final class KafkaCost {
  private static final int WARM_UP_TURNS = 12;

  private KafkaCost() {}

  /** Takes the number of pairs of JVMs, and the turns of each. */
  public static void main(String[] args) throws Exception {
    int turns = Integer.parseInt(args[1]);
    System.setProperty("broker.flags", "-XX:TieredStopAtLevel=4 -Xms1g -Xmx1g");
    try (KafkaServer broker = KafkaServer.start();
        Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
      Map<String, String> shortLived =
          Map.of(
              "segment.bytes",
              "50000000",
              "retention.bytes",
              "100000000",
              "file.delete.delay.ms",
              "0");
      admin
          .createTopics(
              List.of(
                  new NewTopic("sent", 1, (short) 1).configs(shortLived),
                  new NewTopic("read", 1, (short) 1)))
          .all()
          .get();
      List<Double> producing = new ArrayList<>();
      List<Double> consuming = new ArrayList<>();
      for (int pair = 1; pair <= Integer.parseInt(args[0]); pair++) {
        try (App bare = client(broker).withoutAgent().start();
            App hooked = client(broker).start()) {
          hooked.instance().status();
          if (pair == 1) {
            bare.call("produce", "read");
          }
          System.out.println("Pair " + pair);
          producing.addAll(compare("producer", bare, hooked, turns, "produce", "sent"));
          consuming.addAll(compare("consumer", bare, hooked, turns / 2, "consume"));
          System.out.println("  round trip: " + hooked.call("roundTrips"));
        }
      }
      Collections.sort(producing);
      Collections.sort(consuming);
      System.out.printf(
          "In all, the producer keeps %.1f%% and the consumer %.1f%%%n",
          producing.get(producing.size() / 2), consuming.get(consuming.size() / 2));
    }
  }

  private static Jvm client(KafkaServer broker) {
    return Jvm.of(KafkaWork.class)
        .fullSpeed()
        .flags("-Xms512m", "-Xmx512m", "--add-opens=java.base/java.lang=ALL-UNNAMED")
        .args(broker.address());
  }

  /** Returns the percentage that was kept in each turn. */
  private static List<Double> compare(
      String what, App bare, App hooked, int turns, String method, String... args) {
    double[] rates = new double[turns];
    double[] shares = new double[turns];
    for (int turn = -WARM_UP_TURNS; turn < turns; turn++) {
      boolean bareFirst = turn % 2 == 0;
      double first = Double.parseDouble((bareFirst ? bare : hooked).call(method, args));
      double second = Double.parseDouble((bareFirst ? hooked : bare).call(method, args));
      if (turn >= 0) {
        rates[turn] = bareFirst ? first : second;
        shares[turn] = 100 * (bareFirst ? second / first : first / second);
      }
    }
    Arrays.sort(rates);
    Arrays.sort(shares);
    System.out.printf(
        "  %s: %,.0f records a second with no agent; %.1f%% of that with it (quartiles %.1f to"
            + " %.1f)%n",
        what, rates[turns / 2], shares[turns / 2], shares[turns / 4], shares[turns * 3 / 4]);
    return Arrays.stream(shares).boxed().toList();
  }
}
